//! An enum's variants, which serde lists when it is given one that is none of them.

use rmpv::Value;

use super::hole::Segment;
use super::{Learner, Learnt, missing_field};
use crate::shape::{Shape, Tagging, Variant};

const NO_VARIANT: &str = "?";

/// What a variant holds, and a whole value of the enum that is this variant.
type Tried = (Option<Shape>, Option<Value>);

impl Learner<'_> {
    /// Serde does not name such an enum, so its variants stand for its name. As the key of a map,
    /// nothing shows whether a variant decoded, and they are taken to hold nothing.
    pub(super) fn external_enum(&mut self, is_key: bool) -> Option<Learnt> {
        let names = variants_in(&self.objection(NO_VARIANT))?;
        Some(
            self.variants(&names.join("|"), Tagging::External, &names, |it, name| {
                if is_key || it.takes(name.into()) {
                    return (None, Some(name.into()));
                }
                let (before, key) = (Vec::new(), name.into());
                let held = it.inside(Segment::Member { before, key }, Self::learn);
                let sample = held.sample.map(|it| Value::Map(vec![(name.into(), it)]));
                (Some(held.shape), sample)
            }),
        )
    }

    pub(super) fn internal_enum(&mut self, name: &str) -> Option<Learnt> {
        let (tag, names) = self.tag_and_variants()?;
        let tagging = Tagging::Internal { tag: tag.clone() };
        Some(self.variants(name, tagging, &names, |it, variant| {
            let own = (Value::from(&*tag), Value::from(variant));
            let (tag, full_name) = (own.0.clone(), format!("{name}::{variant}"));
            let segment = Segment::Tagged { tag, variant: own.1.clone() };
            let held = it.inside(segment, |it| it.fields(&full_name, true));
            let fields = held.sample.and_then(|it| it.as_map().cloned());
            let is_unit = matches!(&held.shape, Shape::Struct { fields, open: false, .. } if fields.is_empty());
            ((!is_unit).then_some(held.shape), fields.map(|it| Value::Map([vec![own], it].concat())))
        }))
    }

    pub(super) fn adjacent_enum(&mut self, name: &str) -> Option<Learnt> {
        let (tag, names) = self.tag_and_variants()?;
        let alone = |variant: &str| vec![(Value::from(&*tag), Value::from(variant))];
        let missed =
            |it: &String| missing_field(&self.objection(Value::Map(alone(it)))).map(str::to_owned);
        let content = names.iter().find_map(missed);
        let tagging = Tagging::Adjacent {
            tag: tag.clone(),
            content: content.clone(),
        };
        Some(self.variants(name, tagging, &names, |it, variant| {
            let bare = (None, Some(Value::Map(alone(variant))));
            let Some(key) = content.as_deref().map(Value::from) else {
                return bare;
            };
            let segment = Segment::Member {
                before: alone(variant),
                key: key.clone(),
            };
            let is_unit = |it: &mut Self| it.objection(true).contains("expected unit variant");
            match it.inside(segment, |it| (!is_unit(it)).then(|| it.learn())) {
                None => bare,
                Some(Learnt { shape, sample }) => {
                    let whole = |it| Value::Map([alone(variant), vec![(key, it)]].concat());
                    (Some(shape), sample.map(whole))
                }
            }
        }))
    }

    fn tag_and_variants(&mut self) -> Option<(String, Vec<String>)> {
        let tag = missing_field(&self.objection(Value::Map(Vec::new())))?.to_owned();
        let stranger = Value::Map(vec![(tag.as_str().into(), NO_VARIANT.into())]);
        Some((tag, variants_in(&self.objection(stranger))?))
    }

    fn variants(
        &mut self,
        name: &str,
        tagging: Tagging,
        names: &[String],
        mut each: impl FnMut(&mut Self, &str) -> Tried,
    ) -> Learnt {
        self.once(name, [&[name.to_owned()], names].concat(), |it| {
            let (mut variants, mut sample) = (Vec::new(), None);
            for name in names.iter().cloned() {
                let (holds, own_sample) = each(it, &name);
                sample = sample.or(own_sample);
                // A later variant may hold the enum itself.
                if let Some(own) = it.within.last_mut() {
                    own.sample.clone_from(&sample);
                }
                variants.push(Variant { name, holds });
            }
            let name = name.to_owned();
            let shape = Shape::Enum {
                name,
                tagging,
                variants,
            };
            Learnt { shape, sample }
        })
    }
}

fn variants_in(complaint: &str) -> Option<Vec<String>> {
    let listed = complaint.strip_prefix("unknown variant `?`, expected ")?;
    let names = listed.split('`').skip(1).step_by(2);
    Some(names.map(str::to_owned).collect())
}
