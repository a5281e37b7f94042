//! A space with one open transaction, edited as plain data so that no client code is involved.

use std::path::Path;
use std::sync::LazyLock;

use holons_client::{parse_content_set, read_import_files};
use holons_guest::{MemoryStorage, dance_adapter};
use holons_model::*;

pub const TX: TxId = TxId(7);
pub const META_TYPE: &str = "MetaHolonType.MetaTypeDescriptor";

#[derive(Clone)]
pub struct Space {
    pub storage: MemoryStorage,
    pub session: SessionStateWire,
}

/// The import files in a folder, given absolutely or from the root of the repository.
pub fn package(folder: impl AsRef<Path>) -> LoadSet {
    let root = Path::new("../..");
    parse_content_set(&read_import_files(root.join(folder)).unwrap()).unwrap()
}

pub fn staged(id: &str) -> HolonReferenceWire {
    HolonReferenceWire::Staged {
        tx_id: TX,
        id: TemporaryId(id.into()),
    }
}

pub fn name(text: &str) -> RelationshipName {
    RelationshipName(text.into())
}

/// A well-formed id that no action has.
pub fn unknown_id() -> LocalId {
    LocalId([&[0x84, 0x29, 0x24][..], &[9; 36]].concat())
}

pub fn record(key: &str, descriptor: &str, edges: &[(&str, &[&str])]) -> LoadRecord {
    let edge = |edge: &str, targets: &[&str]| LoadRelationship {
        name: name(edge),
        targets: targets.iter().map(|it| it.to_string()).collect(),
    };
    let mut relationships = vec![edge("DescribedBy", &[descriptor])];
    relationships.extend(edges.iter().map(|(name, targets)| edge(name, targets)));
    LoadRecord {
        key: key.into(),
        relationships,
        ..LoadRecord::default()
    }
}

pub fn with(mut record: LoadRecord, property: &str, value: impl ToBaseValue) -> LoadRecord {
    record
        .properties
        .insert(property.to_property_name(), value.to_base_value());
    record
}

/// A descriptor that is a component of the rules schema, named after the first part of its key.
pub fn component(key: &str, meta_type: &str, edges: &[(&str, &[&str])]) -> LoadRecord {
    let edges = [edges, &[("ComponentOf", &["RulesSchema"])]].concat();
    with(
        record(key, meta_type, &edges),
        "TypeName",
        key.split('.').next().unwrap(),
    )
}

/// One bundle for each list of records, named `0.json`, `1.json` and so on.
pub fn files<const N: usize>(files: [Vec<LoadRecord>; N]) -> LoadSet {
    let bundle = |(number, records)| LoadBundle {
        filename: format!("{number}.json"),
        records,
    };
    LoadSet {
        bundles: files.into_iter().enumerate().map(bundle).collect(),
    }
}

impl Space {
    pub fn bare() -> Self {
        let session = SessionStateWire {
            tx_id: Some(TX),
            ..SessionStateWire::default()
        };
        Self {
            storage: MemoryStorage::new(),
            session,
        }
    }

    /// The bundled Core, and the library and rules schemas.
    pub fn new() -> Self {
        static PROVISIONED: LazyLock<Space> = LazyLock::new(|| {
            let mut space = Space::bare();
            space.provide(package("happ/older-core-schema"));
            space.provide(package("tests/sweetests/schemas/library"));
            space.provide(package("tests/sweetests/schemas/rules"));
            space
        });
        PROVISIONED.clone()
    }

    /// Loads a set that must load, begins again, and returns its holons and links.
    #[track_caller]
    pub fn provide(&mut self, set: LoadSet) -> (i64, i64) {
        let response = self.load(set);
        assert_eq!(response.status(), "Complete", "{:#?}", response.errors());
        self.begin();
        (
            response.count("HolonsCommitted"),
            response.count("LinksCreated"),
        )
    }

    pub fn begin(&mut self) {
        self.session.staged_holons = SerializableHolonPool::default();
        self.session.transient_holons = SerializableHolonPool::default();
    }

    pub fn envelope(&self, request: DanceRequest) -> DanceRequestEnvelope {
        DanceRequestEnvelope {
            request,
            session: Some(self.session.clone()),
        }
    }

    pub fn dance(&mut self, request: DanceRequest) -> Result<ResponseBody, HolonError> {
        let envelope = self.envelope(request);
        let reply = self
            .storage
            .atomically(|storage| Ok(dance_adapter(storage, envelope)))?;
        self.session = reply.session.unwrap();
        reply.response.into_result()
    }

    pub fn ask(&mut self, dance: &str, body: RequestBody) -> Result<ResponseBody, HolonError> {
        self.dance(DanceRequest::standalone(dance, body))
    }

    fn respond(&mut self, dance: &str, body: RequestBody) -> Response {
        let ResponseBody::HolonReference(reference) = self.ask(dance, body).unwrap() else {
            panic!("{dance} returned no reference");
        };
        let pool = self.session.transient_holons.holons.clone();
        Response {
            holon: transient(&pool, &reference).clone(),
            pool,
        }
    }

    pub fn commit(&mut self) -> Response {
        self.respond(DanceRequest::COMMIT, RequestBody::None)
    }

    /// Commits what must commit, and begins again.
    #[track_caller]
    pub fn save(&mut self) {
        let response = self.commit();
        assert_eq!(
            response.status(),
            "Complete",
            "{:#?}",
            self.session.staged_holons
        );
        self.begin();
    }

    pub fn load(&mut self, set: LoadSet) -> Response {
        self.respond(DanceRequest::LOAD_HOLONS, RequestBody::LoadSet(set))
    }

    pub fn find(&mut self, key: &str) -> Result<SavedHolon, HolonError> {
        match self.ask(DanceRequest::GET_HOLON_BY_KEY, RequestBody::Key(key.into()))? {
            ResponseBody::Holon(holon) => Ok(holon),
            other => panic!("not a holon: {other:?}"),
        }
    }

    #[track_caller]
    pub fn id(&mut self, key: &str) -> LocalId {
        self.find(key).unwrap().saved_id
    }

    pub fn delete(&mut self, id: LocalId) -> Result<ResponseBody, HolonError> {
        let delete = DanceType::DeleteMethod(id);
        self.dance(DanceRequest::new(
            DanceRequest::DELETE_HOLON,
            delete,
            RequestBody::None,
        ))
    }

    pub fn hop(
        &mut self,
        from: HolonReferenceWire,
        along: &str,
    ) -> Result<Vec<QueryMember>, HolonError> {
        let request = DanceRequest::new(
            DanceRequest::QUERY_RELATIONSHIPS,
            DanceType::QueryMethod(vec![from]),
            RequestBody::QueryExpression(QueryExpression::new(name(along))),
        );
        match self.dance(request)? {
            ResponseBody::NodeCollection(mut nodes) => Ok(nodes
                .remove(0)
                .relationships
                .remove(along)
                .unwrap_or_default()),
            other => panic!("not nodes: {other:?}"),
        }
    }

    /// The keys on the links of one name from the head that has `key`.
    #[track_caller]
    pub fn related(&mut self, key: &str, along: &str) -> Vec<String> {
        let from = HolonReferenceWire::Smart(self.id(key));
        let members = self.hop(from, along).unwrap();
        members
            .into_iter()
            .map(|it| it.key.unwrap_or_default().0)
            .collect()
    }

    pub fn entry(&mut self, id: &str) -> &mut StagedHolon {
        let mut entries = self.session.staged_holons.holons.iter_mut();
        entries.find(|it| it.id.0 == id).unwrap()
    }

    pub fn edit(&mut self, id: &str) -> Editor<'_> {
        Editor {
            space: self,
            id: id.into(),
        }
    }

    /// Stages an undescribed holon whose id is its key.
    pub fn stage(&mut self, key: &str) -> Editor<'_> {
        let entry = StagedHolon::for_create(TemporaryId(key.into()), PropertyMap::new());
        self.session.staged_holons.holons.push(entry);
        self.edit(key).with("Key", key)
    }

    /// Stages an instance of `{type_name}.HolonType`.
    pub fn stage_a(&mut self, type_name: &str, key: &str) -> Editor<'_> {
        self.stage(key)
            .relate("DescribedBy", &[&format!("{type_name}.HolonType")])
    }

    /// Stages the smallest valid ship.
    pub fn ship(&mut self, key: &str) -> Editor<'_> {
        self.stage_a("Ship", key)
            .with("CallSign", "ABC")
            .with("Seaworthy", true)
    }

    /// Stages, under `id`, an update of the head that has `key`, copying the links `copied`.
    pub fn update(
        &mut self,
        id: &str,
        key: &str,
        state: StagedState,
        copied: &[&str],
    ) -> Editor<'_> {
        let source = self.find(key).unwrap();
        let mut entry = StagedHolon::for_create(TemporaryId(id.into()), source.property_map);
        for along in [&["DescribedBy"], copied].concat() {
            let from = HolonReferenceWire::Smart(source.saved_id.clone());
            for member in self.hop(from, along).unwrap() {
                if let HolonReferenceWire::Smart(target) = &member.reference {
                    entry
                        .copied_links
                        .entry(name(along))
                        .or_default()
                        .push(target.clone());
                }
                entry
                    .relationships
                    .entry(name(along))
                    .or_default()
                    .push(member.reference);
            }
        }
        entry.staged_state = state;
        entry.versioned_source_id = Some(source.saved_id);
        self.session.staged_holons.holons.push(entry);
        self.edit(id)
    }

    /// Commits, and returns the rules that were broken, checking that a finding stops every write.
    #[track_caller]
    pub fn broken_rules(&mut self) -> Vec<Rule> {
        let before = self.storage.actions_written();
        let response = self.commit();
        let entries = &self.session.staged_holons.holons;
        let findings = entries.iter().flat_map(|it| &it.findings);
        let rules: Vec<_> = findings.map(|it| it.rule().unwrap()).collect();
        assert_eq!(
            response.count("ValidationViolationCount"),
            rules.len() as i64
        );
        if rules.is_empty() {
            assert_eq!(response.status(), "Complete", "{entries:#?}");
        } else {
            assert_eq!(response.status(), "Rejected");
            assert_eq!(self.storage.actions_written(), before);
        }
        rules
    }
}

pub struct Editor<'s> {
    space: &'s mut Space,
    id: String,
}

impl Editor<'_> {
    pub fn with(self, property: &str, value: impl ToBaseValue) -> Self {
        let properties = &mut self.space.entry(&self.id).property_map;
        properties.insert(property.to_property_name(), value.to_base_value());
        self
    }

    pub fn without(self, property: &str) -> Self {
        self.space.entry(&self.id).property_map.remove(property);
        self
    }

    /// Replaces a relationship. A target is a staged id or else a saved key.
    pub fn relate(self, along: &str, targets: &[&str]) -> Self {
        let mut members = Vec::new();
        for target in targets {
            let entries = &self.space.session.staged_holons.holons;
            members.push(match entries.iter().any(|it| it.id.0 == *target) {
                true => staged(target),
                false => HolonReferenceWire::Smart(self.space.id(target)),
            });
        }
        self.space
            .entry(&self.id)
            .relationships
            .insert(name(along), members);
        self
    }
}

/// The response holon of a commit or a load.
pub struct Response {
    holon: TransientHolon,
    pool: Vec<TransientHolon>,
}

fn transient<'p>(pool: &'p [TransientHolon], reference: &HolonReferenceWire) -> &'p TransientHolon {
    let HolonReferenceWire::Transient { tx_id: TX, id } = reference else {
        panic!("not a transient of this transaction: {reference:?}");
    };
    pool.iter().find(|it| it.id == *id).unwrap()
}

impl Response {
    pub fn status(&self) -> String {
        let properties = &self.holon.property_map;
        let status = properties.get("CommitRequestStatus");
        status
            .or(properties.get("LoadCommitStatus"))
            .unwrap()
            .to_string()
    }

    pub fn count(&self, property: &str) -> i64 {
        self.holon.property_map[property].as_i64().unwrap()
    }

    pub fn members(&self, along: &str) -> &[HolonReferenceWire] {
        self.holon
            .relationships
            .get(along)
            .map_or(&[], Vec::as_slice)
    }

    pub fn errors(&self) -> Vec<LoadError> {
        let read = |reference| {
            let properties = &transient(&self.pool, reference).property_map;
            let text = |name: &str| properties.get(name).map(BaseValue::to_string);
            LoadError {
                kind: text("ErrorType").unwrap().parse().unwrap(),
                message: text("ErrorMessage").unwrap(),
                key: text("LoaderHolonKey"),
                filename: text("Filename"),
                offset: text("StartUtf8ByteOffset").map(|it| it.parse().unwrap()),
                unresolved_key: text("UnresolvedKey"),
                finding: None,
            }
        };
        self.members("HasLoadError").iter().map(read).collect()
    }
}
