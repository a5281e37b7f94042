//! Writes the workshop into a folder: `lay_out_workshop FOLDER [SETTINGS]`.

fn main() -> std::io::Result<()> {
    let mut args = std::env::args().skip(1);
    let folder = args.next().ok_or(std::io::Error::other("name a folder"))?;
    test_happs::lay_out_workshop(folder.as_ref(), &args.next().unwrap_or_default())
}
