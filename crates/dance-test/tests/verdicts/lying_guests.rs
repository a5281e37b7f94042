//! Faults that are too narrow for the catalogue: each reaches one comparison that no other does.

use std::sync::atomic::{AtomicBool, Ordering};

use dance_test::prelude::*;
use holons_model::{
    HolonReferenceWire, LinkKind, LinkWrite, LocalId, ResponseBody, SmartLink, StagedState,
};
use insta::assert_snapshot;

use crate::sabotage::catalogue;
use crate::sabotage::dances::{entries, report, save_a_stray, set};
use crate::sabotage::doubles::{Fault, dance, reply, storage};
use crate::support::*;

const COMMIT: &str = DanceRequest::COMMIT;

fn named(name: &str) -> fn(Bootstrap) -> Bootstrap {
    catalogue().iter().find(|it| it.name == name).unwrap().apply
}

fn saves_two(d: &Dance) {
    book(d, "Notes").relate("AuthoredBy", [person(d, "Ada")]);
    d.commit();
    d.expect_saved();
}

fn is_rejected(d: &Dance) {
    let beagle = ship(d, "Beagle");
    d.commit().rejects(&beagle, Rule::RequiredPropertyPresence);
}

fn is_incomplete(d: &Dance) {
    d.stage("Notes")
        .with("Pages", 66)
        .relate("AuthoredBy", [d.stage("Ada")]);
    d.commit().incomplete();
}

fn body(guest: Bootstrap, name: &'static str, edit: fn(&mut ResponseBody)) -> Bootstrap {
    reply(guest, name, move |reply| edit(&mut reply.response.body))
}

fn list_again(guest: Bootstrap, from: &'static str, to: &'static str) -> Bootstrap {
    report(guest, COMMIT, move |it| {
        let members = it.relationships[from].clone();
        it.relationships.insert(to.to_relationship_name(), members);
    })
}

#[test]
fn commits() {
    let mut all = Controls::new();
    all.add_fault("two holons get one id", saves_two, |guest| {
        entries(guest, |it| {
            it.staged_state = StagedState::Committed(LocalId(vec![7; 39]))
        })
    });
    all.add_fault("saved holons are also rejected", saves_two, |guest| {
        list_again(guest, "SavedHolons", "RejectedHolons")
    });
    all.add_fault("a complete commit counts a finding", saves_two, |guest| {
        report(guest, COMMIT, |it| set(it, "ValidationViolationCount", 1))
    });
    all.add_fault("rejected holons are also saved", is_rejected, |guest| {
        list_again(guest, "RejectedHolons", "SavedHolons")
    });
    all.add_fault("a rejected holon counts as valid", is_rejected, |guest| {
        entries(guest, |it| it.validation_state = ValidationState::Validated)
    });
    all.add_fault("a rejection edits the holon", is_rejected, |guest| {
        entries(guest, |it| drop(it.property_map.remove("Seaworthy")))
    });
    all.add_fault(
        "an incomplete commit saves a wrong node",
        is_incomplete,
        named("a root loses a property"),
    );
    let causeless = report(honest(), COMMIT, |it| {
        set(it, "CommitRequestStatus", "Incomplete")
    });
    let report = play_on(&causeless, |d| drop(d.commit().incomplete()));
    all.note("Incomplete, with no cause", &report);
    assert_snapshot!(all);
}

#[test]
fn reads() {
    let mut all = Controls::new();
    all.add_fault("a node has no slot", saves_two, |guest| {
        body(guest, DanceRequest::GET_HOLONS_BY_IDS, |body| {
            if let ResponseBody::Holons(holons) = body {
                holons.pop();
            }
        })
    });
    all.add_fault("a node has another's id", saves_two, |guest| {
        body(guest, DanceRequest::GET_HOLONS_BY_IDS, |body| {
            if let ResponseBody::Holons(holons) = body
                && let [.., Some(before), Some(last)] = &mut holons[..]
            {
                last.saved_id = before.saved_id.clone();
            }
        })
    });
    all.add_fault("a source has no links", saves_two, |guest| {
        body(guest, DanceRequest::FETCH_ALL_RELATED_HOLONS, |body| {
            if let ResponseBody::NodeCollection(nodes) = body {
                nodes.pop();
            }
        })
    });
    all.add_fault("a link has no key", saves_two, |guest| {
        let keyless = Fault::CreateLink(|to, link| {
            if link.kind != LinkKind::SmartLink {
                return to.create_link(link);
            }
            let [source, target] = [link.base, link.target].map(|id| LocalId(id.to_vec()));
            let mut edited = SmartLink::from_tag(source, target, link.tag)?;
            edited.canonical_key = MapString::default();
            to.create_link(LinkWrite {
                tag: &edited.to_tag()?,
                ..link
            })
        });
        storage(guest, keyless)
    });
    all.add_fault("a link leads to a stranger", saves_two, |guest| {
        body(guest, DanceRequest::FETCH_ALL_RELATED_HOLONS, |body| {
            if let ResponseBody::NodeCollection(nodes) = body {
                let authors = nodes
                    .iter_mut()
                    .filter_map(|it| it.relationships.get_mut("AuthoredBy"));
                let stranger = HolonReferenceWire::Smart(LocalId(vec![7; 39]));
                authors.for_each(|it| it[0].reference = stranger.clone());
            }
        })
    });
    let looks_up = |d: &Dance| drop(d.lookup("Book.HolonType"));
    all.add_fault("a lookup finds another holon", looks_up, |guest| {
        dance(
            guest,
            DanceRequest::GET_HOLON_BY_KEY,
            |honest, mut request| {
                request.request.body = RequestBody::Key("Ship.HolonType".into());
                honest.send(request)
            },
        )
    });
    let inventing = dance(
        honest(),
        DanceRequest::GET_HOLON_BY_KEY,
        |honest, request| {
            save_a_stray(honest, request.clone())?;
            honest.send(request)
        },
    );
    let report = play_on(&inventing, |d| drop(d.lookup("Stray")));
    all.note("a lookup finds what nobody saved", &report);
    let report = play_on(&named("an ambiguous key finds the newest")(honest()), |d| {
        d.stage("Twin");
        d.stage("Twin");
        d.commit();
        d.lookup("Twin");
    });
    all.note("the author and the guest both overlook a namesake", &report);
    let report = play_on(&named("a query misses a member")(honest()), |d| {
        saves_two(d);
        d.query("Ada", "AuthorOf").returns_nothing();
    });
    all.note("the author and the guest both overlook a member", &report);
    assert_snapshot!(all);
}

#[test]
fn deletes() {
    let deletes = |d: &Dance| {
        saves_two(d);
        d.begin();
        let ada = d.lookup("Ada");
        d.delete(&ada);
        ada
    };
    let mut all = Controls::new();
    let unmarked = named("a delete ends one version only");
    all.add_fault(
        "links to the holon remain",
        |d| {
            deletes(d);
            d.expect_saved();
        },
        unmarked,
    );
    all.add_fault(
        "the holon is still listed",
        |d| drop(d.expect(deletes(d)).gone()),
        unmarked,
    );
    let report = play_on(&named("a second delete succeeds")(honest()), |d| {
        drop(d.delete(deletes(d)))
    });
    all.note("the author and the guest both delete twice", &report);
    assert_snapshot!(all);
}

#[test]
fn a_deleted_version_that_comes_back() {
    static HAS_FORGOTTEN: AtomicBool = AtomicBool::new(false);
    let forgetful = Fault::GetLinks(|kind, links| {
        if kind == LinkKind::DeletedLineage && HAS_FORGOTTEN.load(Ordering::Relaxed) {
            links.clear();
        }
    });
    let forget = |_: &StepContext| -> Result<(), Box<Failure>> {
        HAS_FORGOTTEN.store(true, Ordering::Relaxed);
        Ok(())
    };
    let report = play_on(
        &storage(honest(), forgetful).with_step("forget", forget),
        |d| {
            let notes = book(d, "Notes");
            save(d);
            d.update(&notes).with("Title", "Second");
            save(d);
            d.delete(&notes);
            d.expect_saved();
            d.custom("forget", (), &[]);
            d.expect_saved();
        },
    );
    assert_snapshot!(cause(&report));
}
