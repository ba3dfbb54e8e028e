//! What the clock says of itself.

use super::{Face, Refusal};
use crate::readable::{counted, duration, number};

strings! {
    clock: "Clock", "时钟";
    not_real: "The clock is not real time", "时钟不是真实时间";
    paused: "Clock paused", "时钟已暂停";
    fast(rate: &str): "Clock at {rate}×", "时钟 {rate} 倍速";
    shifted: "Clock shifted", "时钟已调整";
    real: "Real time", "真实时间";
    level: "Within a second of real time", "与真实时间相差不到一秒";
    ahead(by: &str): "{by} ahead of real time", "比真实时间快 {by}";
    behind(by: &str): "{by} behind real time", "比真实时间慢 {by}";
    pause: "Pause", "暂停";
    resume: "Resume", "继续";
    speed: "Speed", "速度";
    follows: "TTLs, TIME, stream IDs, timeouts and rate limits follow it.", "TTL、TIME、流 ID、超时和限流都以它为准。";
    in_a_minute(time: &str): "Each real minute is {time} on this clock.", "真实时间每过一分钟，时钟走过 {time}。";
    minutes: "minute", "分钟";
    hours: "hour", "小时";
    days: "day", "天";
    jump: "Jump", "跳转";
    second: "+1 s", "+1 秒";
    minute: "+1 min", "+1 分钟";
    hour: "+1 h", "+1 小时";
    day: "+1 day", "+1 天";
    midnight: "Next midnight", "下一个零点";
    date: "Date and time to go to", "要跳转到的日期和时间";
    go: "Go", "前往";
    incomplete: "Enter a whole date and time.", "请输入完整的日期和时间。";
    out_of_range: "The clock must stay between the years 1970 and 2200.", "时钟必须在 1970 年到 2200 年之间。";
    failed(why: &str): "The clock could not be changed. {why}", "无法调整时钟。{why}";
    back: "Back to real time", "回到真实时间";
    keeps: "Keys keep their moment of expiry, whatever the clock does.", "无论时钟如何调整，键的过期时刻都不变。";
    grows(by: &str): "Keys keep their moment of expiry, so every TTL grows by {by}. Keys that have expired stay gone.", "键的过期时刻不变，所以每个 TTL 都会增加 {by}。已过期的键不会恢复。";
    shrinks(by: &str): "Keys keep their moment of expiry, so every TTL shrinks by {by}. Keys with less than that left expire at once.", "键的过期时刻不变，所以每个 TTL 都会减少 {by}。剩余时间不足的键会立即过期。";
    weekdays: "Sun Mon Tue Wed Thu Fri Sat", "周日 周一 周二 周三 周四 周五 周六";
}

impl Text {
    pub(super) fn state(self, face: Face) -> String {
        match face.rate {
            0 => self.paused().into(),
            1 => self.shifted().into(),
            rate => self.fast(&number(rate)),
        }
    }

    pub(super) fn distance(self, face: Face) -> String {
        match face.ahead {
            None => self.real().into(),
            Some(by @ 1000..) => self.ahead(&self.span(by)),
            Some(by @ ..=-1000) => self.behind(&self.span(by)),
            Some(_) => self.level().into(),
        }
    }

    /// What going back to real time would do.
    pub(super) fn consequence(self, face: Face) -> String {
        match face.ahead {
            Some(by @ 1000..) => self.grows(&self.span(by)),
            Some(by @ ..=-1000) => self.shrinks(&self.span(by)),
            _ => self.keeps().into(),
        }
    }

    pub(super) fn pace(self, rate: u32) -> String {
        let (count, unit) = match rate {
            0 | 1 => return self.follows().into(),
            _ if rate.is_multiple_of(1440) => (rate / 1440, self.days()),
            _ if rate.is_multiple_of(60) => (rate / 60, self.hours()),
            _ => (rate, self.minutes()),
        };
        self.in_a_minute(&counted(self.0, count, unit))
    }

    pub(super) fn refusal(self, refusal: &Refusal) -> String {
        match refusal {
            Refusal::OutOfRange => self.out_of_range().into(),
            Refusal::Failed(why) => self.failed(why),
        }
    }

    /// From Sunday.
    pub(super) fn weekday(self, day: u32) -> &'static str {
        self.weekdays().split(' ').nth(day as usize).unwrap_or_default()
    }

    fn span(self, millis: i64) -> String {
        duration(self.0, millis.abs() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::i18n::Language;

    #[test]
    fn the_way_back_says_which_way_ttls_go() {
        let said = |ahead| Text(Language::English).consequence(Face { time: 0, rate: 0, ahead });
        assert!(said(Some(5000)).contains("grows by 5"));
        assert!(said(Some(-5000)).contains("shrinks by 5"));
        assert_eq!(said(Some(-999)), said(None));
    }
}
