//! Starts the holons hApp, where this build has its zomes.

use sweet_stage::Cast;

use super::{Args, Owner};
use crate::args::no_conductor;
use crate::exit::Error;

#[cfg(feature = "conductor")]
pub fn start(args: &Args) -> Result<(Cast, Owner), Error> {
    use holon_cases::prelude::{Bootstrap, init_test_runtime};
    use holon_schema::package::PackageSet;

    use crate::args::with_packages;

    let lane = match args.agents.as_slice() {
        [] => Bootstrap::conductor().dedicated(),
        agents => Bootstrap::network(agents),
    };
    let bootstrap = with_packages(&args.core.apply(lane), &PackageSet::read(&args.paths))?;
    let runtime = init_test_runtime(&bootstrap)?;
    let cast = runtime.conductor().ok_or(no_conductor("`dance serve`"))?;
    Ok((cast.clone(), Box::new(runtime)))
}

#[cfg(not(feature = "conductor"))]
pub fn start(_: &Args) -> Result<(Cast, Owner), Error> {
    Err(no_conductor("`dance serve` with no --happ"))
}
