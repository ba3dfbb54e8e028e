//! Why each event happened. A sentence's subject is the sentinel, whose name goes before it.

use super::choice::{Merit, Standing};
use crate::Time;
use glasskey_language::Language;

strings! {
    monitors(primary: &str, quorum: u32): "is told only of the primary, {primary}, and a quorum of {quorum}. It finds the rest by itself.", "只被告知主节点是 {primary}、法定人数是 {quorum}，其余的由它自己发现。";
    found(replica: &str, primary: &str): "learns of the replica {replica} from the INFO of {primary}.", "从 {primary} 的 INFO 中发现了副本 {replica}。";
    met(other: &str): "learns of {other} from its hello message.", "从 hello 消息中发现了 {other}。";
    forgot: "forgets the replicas and the other sentinels, and will find again those that are there.", "忘掉了副本和其他哨兵，仍然在线的会被重新发现。";
    primary_silent(primary: &str, seconds: &str): "has had no PONG from {primary} for {seconds} s. That is only its own opinion, so it asks the others.", "已有 {seconds} 秒没收到 {primary} 的 PONG。这只是它自己的判断（主观下线），所以它去询问其他哨兵。";
    silent(node: &str, seconds: &str): "has had no PONG from {node} for {seconds} s.", "已有 {seconds} 秒没收到 {node} 的 PONG。";
    abdicated(primary: &str): "counts {primary} as down: it answers, but not as a working primary.", "认为 {primary} 已下线：它有响应，但不是一个正常工作的主节点。";
    answers(node: &str): "hears from {node} again.", "又收到了 {node} 的响应。";
    rebooted(node: &str): "sees from a new run id that {node} has restarted.", "从新的运行 ID 得知 {node} 重启过。";
    agreed(primary: &str, agreeing: usize, quorum: usize): "counts {agreeing} that find {primary} down, and the quorum is {quorum}: it is objectively down.", "数到 {agreeing} 个哨兵认为 {primary} 下线，法定人数是 {quorum}：客观下线。";
    disagreed(primary: &str): "no longer has a quorum that finds {primary} down.", "不再有达到法定人数的哨兵认为 {primary} 下线。";
    stood(epoch: i64, needed: usize, voters: usize): "opens epoch {epoch}, votes for itself and asks for votes. It needs {needed} of {voters}.", "开启纪元 {epoch}，投票给自己并向其他哨兵拉票。它需要 {voters} 票中的 {needed} 票。";
    forced(epoch: i64): "is told to fail over, and leads epoch {epoch} without asking anyone.", "被命令执行故障转移，不经询问就主持纪元 {epoch}。";
    voted(candidate: &str, epoch: i64): "gives its one vote of epoch {epoch} to {candidate}, which asked first.", "把纪元 {epoch} 中唯一的一票投给了最先拉票的 {candidate}。";
    elected(epoch: i64, votes: usize, voters: usize): "has {votes} votes of {voters}, and leads the failover of epoch {epoch}.", "获得 {voters} 票中的 {votes} 票，主持纪元 {epoch} 的故障转移。";
    unelected(epoch: i64, votes: usize, needed: usize, seconds: &str): "gives up epoch {epoch} with {votes} of the {needed} votes it needs. It may stand again in about {seconds} s.", "放弃纪元 {epoch}：需要 {needed} 票，只得到 {votes} 票。约 {seconds} 秒后可以再次竞选。";
    chose(replica: &str, merit: &str): "chooses {replica}: {merit}.", "选中了 {replica}：{merit}。";
    no_replica(verdicts: &str): "gives up, as no replica is fit to promote.{verdicts}", "放弃了，因为没有适合提升的副本。{verdicts}";
    verdict(replica: &str, standing: &str): " {replica}: {standing}.", "{replica}：{standing}。";
    ordered(replica: &str): "sends SLAVEOF NO ONE to {replica}, and watches its INFO for the change.", "向 {replica} 发送 SLAVEOF NO ONE，并通过 INFO 等待它变更角色。";
    unpromoted(replica: &str): "gives up: {replica} did not become a primary within failover-timeout.", "放弃了：{replica} 没有在 failover-timeout 之内成为主节点。";
    promoted(replica: &str, epoch: i64): "sees that {replica} is now a primary, and announces it under epoch {epoch}.", "看到 {replica} 已成为主节点，并以纪元 {epoch} 对外宣布。";
    pointed(replica: &str, primary: &str): "tells {replica} to follow {primary}.", "让 {replica} 改为复制 {primary}。";
    repointed(replica: &str): "sees that {replica} is in step with the new primary.", "看到 {replica} 已与新的主节点同步。";
    overdue: "stops waiting for the replicas, as failover-timeout has passed.", "不再等待副本，因为已超过 failover-timeout。";
    switched(new: &str, old: &str): "ends the failover: {new} is the primary, and {old} is listed as its replica.", "结束了故障转移：{new} 是主节点，{old} 被记为它的副本。";
    adopted(informant: &str, new: &str, epoch: i64): "takes {new} for the primary: the hello from {informant} has the newer epoch, {epoch}.", "改认 {new} 为主节点：{informant} 的 hello 消息带有更新的纪元 {epoch}。";
    converted(stray: &str, primary: &str): "makes {stray} a replica of {primary}: it still calls itself a primary, and no newer epoch says that it is.", "把 {stray} 改为 {primary} 的副本：它仍自称主节点，却没有更新的纪元支持这一点。";
    fixed(stray: &str, primary: &str): "points {stray} at {primary}, as it follows the wrong server.", "让 {stray} 改为复制 {primary}，因为它跟错了服务器。";

    unrivalled: "the only one fit", "唯一合格的副本";
    by_priority: "lowest priority number", "优先级数值最小";
    by_offset: "greatest offset", "偏移量最大";
    by_run_id: "a tie, so least run id", "并列，运行 ID 最小";
    beaten: "fit, but not the best", "合格，但不是最佳";
    down: "it is down", "已下线";
    unreachable: "not connected", "未连接";
    barred: "priority 0 means never", "优先级 0 表示永不提升";
    unknown: "no recent INFO", "没有近期的 INFO";
    stale: "too long out of sync", "断开同步太久";
}

/// Why a replica was chosen, or was not.
pub fn standing(language: Language, standing: Standing) -> &'static str {
    let text = Text(language);
    match standing {
        Standing::Chosen(Merit::Unrivalled) => text.unrivalled(),
        Standing::Chosen(Merit::Priority) => text.by_priority(),
        Standing::Chosen(Merit::Offset) => text.by_offset(),
        Standing::Chosen(Merit::RunId) => text.by_run_id(),
        Standing::Beaten => text.beaten(),
        Standing::Down => text.down(),
        Standing::Unreachable => text.unreachable(),
        Standing::Barred => text.barred(),
        Standing::Unknown => text.unknown(),
        Standing::Stale => text.stale(),
    }
}

/// To a tenth, which is left out if it is 0.
pub fn seconds(millis: Time) -> String {
    match millis % 1000 / 100 {
        0 => (millis / 1000).to_string(),
        tenths => format!("{}.{tenths}", millis / 1000),
    }
}
