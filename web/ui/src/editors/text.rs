//! What each editor and each of its fields is called.

use super::form::{Action, Form, Kind, Slot};
use crate::readable::excerpt;
use glasskey_protocol::view::Excerpt;

strings! {
    new_key: "New key", "新建键";
    about(action: &str, subject: &str): "{action}: {subject}", "{action}：{subject}";
    rename: "Rename", "重命名";
    copy: "Copy", "复制";
    set_ttl: "Set TTL", "设置剩余时间";
    delete: "Delete", "删除";
    add: "Add", "添加";
    edit: "Edit", "编辑";
    view: "View", "查看";
    insert: "Insert", "插入";
    remove: "Remove", "移除";
    test: "Test", "检测";
    trim: "Trim", "裁剪";
    new_group: "New group", "新建组";
    set_id: "Set ID", "设置 ID";
    destroy: "Destroy", "销毁";
    read: "Read", "读取";
    claim: "Claim", "认领";
    ack: "Acknowledge", "确认";
    create: "Create", "创建";
    save: "Save", "保存";
    key: "Key name", "键名";
    new_name: "New name", "新名称";
    kind: "Type", "类型";
    kinds: "String,List,Hash,Set,Sorted set,Stream,Array,Geo set,HyperLogLog,Bloom filter",
        "字符串,列表,哈希,集合,有序集合,流,数组,地理位置集合,HyperLogLog,布隆过滤器";
    database: "Database", "数据库";
    field: "Field", "字段";
    value: "Value", "值";
    element: "Element", "元素";
    member: "Member", "成员";
    item: "Item", "项";
    score: "Score", "分数";
    longitude: "Longitude", "经度";
    latitude: "Latitude", "纬度";
    index: "Index", "下标";
    last_id: "Last delivered ID", "最后投递的 ID";
    ttl: "TTL", "剩余时间";
    field_ttl: "Field TTL", "字段剩余时间";
    place: "Where", "位置";
    ends: "At the tail,At the head", "尾部,头部";
    sides: "Before it,After it", "在它之前,在它之后";
    keep: "Keep", "保留";
    trims: "The newest entries,The entries from an ID on", "最新的若干条目,从某个 ID 起的条目";
    overwrite: "Overwrite it", "覆盖它";
    error_rate: "Error rate", "误判率";
    capacity: "Capacity", "容量";
    count: "Count", "数量";
    group: "Group", "消费者组";
    consumer: "Consumer", "消费者";
    ttl_hint: "Such as 90, 15m or 1h 30m. Empty for none.", "例如 90、15分 或 1小时30分。留空表示永不过期。";
    id_hint: "* takes the next ID from the clock.", "* 表示按当前时间生成下一个 ID。";
    last_id_hint: "0 delivers every entry; $ only new ones.", "0 表示投递全部条目，$ 表示只投递新条目。";
    delete_note: "The key and all that it holds will be gone.", "这个键及其全部内容都将被删除。";
    last_note: "It is the last one, so the key goes with it.", "它是最后一个，键也会随之删除。";
    destroy_note: "Its consumers and pending entries go with it.", "它的消费者和待确认条目也会一并删除。";
    consumer_note: "Its pending entries will be forgotten.", "它的待确认条目将被丢弃。";
    entry_note: "A stream's entries cannot be changed, only added and deleted.", "流的条目不能修改，只能添加和删除。";
    many_fields_note: "At most its first 100 fields are shown.", "最多显示前 100 个字段。";
    marker_note: "Redis finds an element by its value, which may not be unique, so a marker takes this one's place for a moment.",
        "Redis 按值查找元素，而值可能重复，所以先用一个标记暂时代替这个元素。";
}

/// How much of a name goes in a title.
const SUBJECT: usize = 60;

impl Text {
    pub fn action(self, action: Action) -> &'static str {
        match action {
            Action::Create => self.new_key(),
            Action::Rename => self.rename(),
            Action::Copy => self.copy(),
            Action::Expire => self.set_ttl(),
            Action::Delete | Action::DeleteConsumer => self.delete(),
            Action::Add => self.add(),
            Action::Open => self.edit(),
            Action::Insert => self.insert(),
            Action::Remove => self.remove(),
            Action::Test => self.test(),
            Action::Trim => self.trim(),
            Action::CreateGroup => self.new_group(),
            Action::MoveGroup => self.set_id(),
            Action::DestroyGroup => self.destroy(),
            Action::ReadGroup => self.read(),
            Action::Claim => self.claim(),
            Action::Ack => self.ack(),
        }
    }

    /// `Remove: ann`.
    pub fn action_on(self, action: &str, subject: &Excerpt) -> String {
        self.about(action, &excerpt(&Excerpt { len: subject.len, ..Excerpt::cut(&subject.bytes, SUBJECT) }))
    }

    pub(super) fn title(self, form: &Form) -> String {
        let (edit, key) = (&form.edit, Excerpt::new(&form.edit.key));
        let action = if form.is_read_only() { self.view() } else { self.action(edit.action) };
        let loaded = form.original.as_ref().and_then(|element| element.parts.first());
        match (edit.action, &edit.item) {
            (Action::Create, _) => action.into(),
            (Action::Open, Some(item)) if edit.kind == Kind::List => {
                format!("{} [{}]", self.action_on(action, &key), item.at)
            }
            (_, Some(item)) => self.action_on(action, loaded.unwrap_or(&item.name)),
            (_, None) => self.action_on(action, &key),
        }
    }

    pub(super) fn confirmation(self, action: Action) -> &'static str {
        match action {
            Action::Create | Action::CreateGroup => self.create(),
            Action::Open | Action::Expire | Action::MoveGroup => self.save(),
            _ => self.action(action),
        }
    }

    pub(super) fn label(self, form: &Form, slot: Slot) -> String {
        let (action, kind) = (form.edit.action, form.edit.kind);
        let label = match slot {
            Slot::Key if action == Action::Create => self.key(),
            Slot::Key => self.new_name(),
            Slot::Kind => self.kind(),
            Slot::Db => self.database(),
            Slot::Name(_) => self.field(),
            Slot::Value(_) => match kind {
                Kind::List => self.element(),
                Kind::Set | Kind::SortedSet | Kind::Geo => self.member(),
                Kind::HyperLogLog | Kind::Bloom if action != Action::Open => self.item(),
                _ => self.value(),
            },
            Slot::Score => self.score(),
            Slot::Longitude => self.longitude(),
            Slot::Latitude => self.latitude(),
            Slot::Index => self.index(),
            Slot::Id if matches!(action, Action::CreateGroup | Action::MoveGroup) => self.last_id(),
            Slot::Threshold if !form.is_on(Slot::Way) => self.count(),
            Slot::Id | Slot::Threshold => "ID",
            Slot::Ttl if matches!(action, Action::Add | Action::Open) => self.field_ttl(),
            Slot::Ttl => self.ttl(),
            Slot::Way if action == Action::Trim => self.keep(),
            Slot::Way => self.place(),
            Slot::Overwrite => self.overwrite(),
            Slot::ErrorRate => self.error_rate(),
            Slot::Capacity => self.capacity(),
            Slot::Group => self.group(),
            Slot::Consumer => self.consumer(),
            Slot::Count => self.count(),
        };
        match slot {
            Slot::Name(at @ 1..) | Slot::Value(at @ 1..) => format!("{label} {}", at + 1),
            _ => label.into(),
        }
    }

    /// The options of a field that is a choice, between commas.
    pub(super) fn options(self, action: Action, slot: Slot) -> Option<&'static str> {
        Some(match (slot, action) {
            (Slot::Kind, _) => self.kinds(),
            (Slot::Db, _) => "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
            (Slot::Way, Action::Trim) => self.trims(),
            (Slot::Way, Action::Insert) => self.sides(),
            (Slot::Way, _) => self.ends(),
            _ => return None,
        })
    }

    pub(super) fn hint(self, action: Action, slot: Slot) -> Option<&'static str> {
        match (slot, action) {
            (Slot::Ttl, _) => Some(self.ttl_hint()),
            (Slot::Id, Action::CreateGroup | Action::MoveGroup) => Some(self.last_id_hint()),
            (Slot::Id, _) => Some(self.id_hint()),
            _ => None,
        }
    }

    /// What follows from an edit, beyond what its title says. `len` is the value's, and `steps` counts the commands.
    pub(super) fn note(self, form: &Form, len: u32, steps: usize) -> Option<&'static str> {
        Some(match (form.edit.action, form.edit.kind) {
            (Action::Delete, _) => self.delete_note(),
            (Action::DestroyGroup, _) => self.destroy_note(),
            (Action::DeleteConsumer, _) => self.consumer_note(),
            (Action::Open, Kind::Stream) if form.pairs >= 100 => self.many_fields_note(),
            (Action::Open, Kind::Stream) => self.entry_note(),
            (Action::Remove, kind) if len == 1 && kind != Kind::Stream => self.last_note(),
            (Action::Insert | Action::Remove, Kind::List) if steps > 1 => self.marker_note(),
            _ => return None,
        })
    }
}
