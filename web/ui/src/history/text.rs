//! What the history says.

use crate::i18n::Language;
use crate::readable::number;
use glasskey_protocol::history::{Change, LARGE_DATA, Obstacle, SMALL_DATA, Step};

strings! {
    undo: "Undo", "撤销";
    redo: "Redo", "重做";
    undo_step(step: &str): "Undo: {step}", "撤销：{step}";
    redo_step(step: &str): "Redo: {step}", "重做：{step}";
    timeline: "Timeline", "时间线";
    close: "Close the timeline", "关闭时间线";
    slider: "Point in the timeline", "时间线上的位置";
    start: "Start", "起点";
    present: "Back to the present", "回到现在";
    forget: "Forget history", "清除历史";
    empty: "Nothing has changed yet. Each write will be a step here.", "还没有改动。每次写入都会成为这里的一步。";
    hint: "Drag the slider or pick a step. The keys and the drawings follow.", "拖动滑块或选择一步，键和图示会随之变化。";
    undid(step: &str): "In the past: undid {step}.", "已回到较早的状态：撤销了“{step}”。";
    undid_many(steps: u32): "In the past: undid {steps} steps.", "已回到较早的状态：撤销了 {steps} 步。";
    warning: " The next change discards the redo.", "下一次改动后将无法重做。";
    unsaved: " Storage could not keep the history, so a reload loses it.", "存储未能保存历史，重新加载后历史会丢失。";
    coarse(limit: usize): " With over {limit} MB of data, writes now join the last step. A flush, an import or a clock jump begins a new one.",
        "数据超过 {limit} MB，现在的写入会并入上一步。清空、导入或时钟跳转才会成为新的一步。";
    lumped(step: &str): "Nothing was undone yet. These can only be undone together: {step}.", "尚未撤销。这些改动只能一起撤销：{step}。";
    undo_all: "Undo them all", "全部撤销";
    data_set: "Data set", "载入数据集";
    clock_pause: "Clock pause", "暂停时钟";
    clock_resume: "Clock resume", "恢复时钟";
    import: "Import", "导入";
    clock_jump: "Clock jump", "时钟跳转";
    clock_rate: "Clock speed", "时钟速度";
    settings: "Reset settings", "重置设置";
    earlier: "Changes from before the reload", "重新加载前的改动";
    and_more(step: &str, more: &str): "{step} and {more} more", "{step}，以及之后的 {more} 次改动";
    and_since(step: &str): "{step} and any changes since", "{step}，以及之后的所有改动";
    too_large(limit: usize): "Nothing was undone: over {limit} MB of data is too much to keep for a redo.",
        "未撤销：数据超过 {limit} MB，无法保留以供重做。";
    loading: "Nothing was changed: data is still being loaded. Wait for it, or stop it with Ctrl-C.", "未做改动：数据还在载入。请等它完成，或按 Ctrl-C 停止。";
    paused: "Nothing was changed: writes are paused.", "未做改动：写入已暂停。";
    read_only: "Nothing was changed: storage is full.", "未做改动：存储已满。";
    gone: "Nothing was changed: that step is no longer kept.", "未做改动：该步已不再保留。";
}

pub fn label(step: &Step, language: Language) -> String {
    let text = Text(language);
    let name = match step.change {
        Change::Command => &step.line,
        Change::Import => text.import(),
        Change::ClockJump => text.clock_jump(),
        Change::ClockRate => text.clock_rate(),
        Change::ClockPause => text.clock_pause(),
        Change::ClockResume => text.clock_resume(),
        Change::DataSet => text.data_set(),
        Change::SettingsReset => text.settings(),
        Change::Earlier => text.earlier(),
    };
    match step.more {
        Some(0) => name.into(),
        Some(more) => text.and_more(name, &number(more)),
        None => text.and_since(name),
    }
}

pub fn explain(obstacle: Obstacle, undo: Option<&Step>, language: Language) -> String {
    let text = Text(language);
    match obstacle {
        Obstacle::TooLarge => text.too_large(LARGE_DATA / 1_000_000),
        Obstacle::Loading => text.loading().into(),
        Obstacle::Paused => text.paused().into(),
        Obstacle::ReadOnly => text.read_only().into(),
        Obstacle::Gone => text.gone().into(),
        Obstacle::Lumped(_) => text.lumped(&undo.map(|step| label(step, language)).unwrap_or_default()),
    }
}

pub fn coarse(language: Language) -> String {
    Text(language).coarse(SMALL_DATA / 1_000_000)
}
