//! CL.THROTTLE as a funnel, which each allowed call fills and which drains with the clock.

mod funnel;
mod picture;
#[cfg(test)]
mod tests;

use crate::{Act, Control, Occasion, Story, command};
use funnel::{Funnel, amount, exactly, whole};
use glasskey_protocol::drawing::Drawing;
use glasskey_protocol::drawing::throttle::ThrottleView;
use glasskey_protocol::resp::Value;

strings! {
    title: "Rate limiter", "限流器";
    caption:
        "Nothing really drips. The key is a string that holds one number, the time at which the funnel will be empty, \
         and it expires then. The level is that time less the clock. Each call brings the size and the rate with it.",
        "其实并没有东西在滴漏。这个键是一个字符串，只存一个数：漏斗排空的时刻，键也在那时过期。液位就是该时刻减去当前时间。容量和速率由每次调用给出。";
    holds(size: &str): "holds {size}", "容量 {size}";
    rate(count: &str, period: &str): "{count} per {period} s", "每 {period} 秒 {count} 次";
    was_empty(size: &str):
        "The funnel is empty. It holds {size}, which is max_burst plus one.", "漏斗是空的。它的容量为 {size}，即 max_burst 加一。";
    was_filled(ahead: &str, interval: &str, level: &str, size: &str):
        "The stored time is {ahead} s ahead of the clock. One request drains in {interval} s, so the level is {level} of {size}.",
        "存储的时刻比时钟超前 {ahead} 秒。每个请求需 {interval} 秒排出，所以液位是 {level}，容量为 {size}。";
    fits(quantity: &str, level: &str): "Pouring in {quantity} brings the level to {level}, which fits.", "倒入 {quantity} 后液位为 {level}，装得下。";
    spills(quantity: &str, level: &str): "Pouring in {quantity} would bring the level to {level}, over the brim.", "倒入 {quantity} 会使液位达到 {level}，超出上沿。";
    allowed(cost: &str, left: &str):
        "The call was allowed, and left room for {left} more. It moved the stored time {cost} s later.",
        "调用被放行，当时还可容纳 {left} 个。它把存储的时刻推后了 {cost} 秒。";
    refused(wait: &str):
        "The call was refused, {wait} s too early. A refusal stores nothing, so it does not delay the next try.",
        "调用被拒绝：早了 {wait} 秒。拒绝不会写入任何内容，所以不会推迟下一次尝试。";
    never(quantity: &str, size: &str): "Refused for good: {quantity} never fits in a funnel of {size}.", "永远无法放行：容量 {size} 的漏斗装不下 {quantity}。";
    peeked: "A quantity of 0 pours nothing in, and only reads the level.", "数量为 0 时不倒入任何东西，只读取液位。";
    got: "GET reads all that the limiter stores: the time at which the funnel is empty.", "GET 读到的就是限流器存储的全部内容：漏斗排空的时刻。";
    lives: "The key's time to live is the time that the funnel takes to empty.", "键的剩余生存时间就是漏斗排空所需的时间。";
    send: "Send a request", "发送一个请求";
    burst(count: usize): "Send {count} at once", "连发 {count} 个";
    earlier: "earlier requests", "之前的请求";
    poured: "this request", "本次请求";
    overflow: "does not fit", "装不下";
}

const BURST: usize = 5;

/// The last call, if that is the last command on the key.
pub struct Call {
    /// In Unix nanoseconds: when it was made, and what the key held.
    time: i128,
    found: Option<i64>,
    is_refused: bool,
    reply: [i64; 5],
}

impl Call {
    fn of(occasion: &Occasion, view: &ThrottleView, funnel: &Funnel) -> Option<Self> {
        let execution = occasion.execution.filter(|execution| execution.command == "cl.throttle")?;
        let reply = execution.reply()?;
        let numbers = reply.items().iter().map(|item| if let Value::Integer(number) = item { *number } else { 0 });
        let reply: [i64; 5] = numbers.collect::<Vec<_>>().try_into().ok()?;
        let (time, is_refused) = (funnel::nanoseconds(execution.time), reply[0] == 1);
        let found = match occasion.before() {
            Some(Drawing::Throttle(before)) => before.empty_at,
            _ if is_refused => view.empty_at,
            _ => view.empty_at.map(|stored| (i128::from(stored) - funnel.cost) as i64),
        };
        Some(Self { time, found, is_refused, reply })
    }

    fn steps(&self, text: Text, view: &ThrottleView, funnel: &Funnel) -> Vec<String> {
        let (debt, size, quantity) = (funnel::debt(self.found, self.time), whole(funnel.size), whole(view.quantity));
        let found = match debt {
            0 => text.was_empty(&size),
            _ => text.was_filled(&exactly(debt), &exactly(funnel.interval), &amount(funnel.level(debt)), &size),
        };
        let level = amount(funnel.level(debt + funnel.cost));
        let poured = if self.is_refused { text.spills(&quantity, &level) } else { text.fits(&quantity, &level) };
        let verdict = match (self.is_refused, funnel.wait(debt)) {
            (false, _) if view.quantity == 0 => text.peeked().into(),
            (false, _) => text.allowed(&exactly(funnel.cost), &whole(self.reply[2])),
            (true, Some(wait)) => text.refused(&exactly(wait)),
            (true, None) => text.never(&quantity, &size),
        };
        vec![found, poured, verdict]
    }
}

/// The funnel at one step.
pub struct Moment<'a> {
    /// In Unix nanoseconds: the clock, and what the key holds.
    now: i128,
    stored: Option<i64>,
    /// The call, from the step at which it pours.
    call: Option<&'a Call>,
    is_over: bool,
}

pub fn story(occasion: &Occasion, view: &ThrottleView) -> Story {
    let (text, funnel) = (Text(occasion.language), Funnel::new(view));
    let call = Call::of(occasion, view, &funnel);
    // The module takes negative numbers, for which a funnel is no true picture.
    let is_plain = view.interval > 0 && view.quantity >= 0 && view.burst >= -1;
    let mut steps = call.as_ref().filter(|_| is_plain).map(|call| call.steps(text, view, &funnel)).unwrap_or_default();
    match occasion.execution.filter(|_| view.empty_at.is_some()).map(|execution| execution.command.as_str()) {
        Some("get") => steps.push(text.got().into()),
        Some("ttl" | "pttl") if view.expires_when_empty => steps.push(text.lives().into()),
        _ => {}
    }
    let step = occasion.step_of(steps.len());
    let moment = match &call {
        Some(call) if step + 1 < steps.len() => {
            Moment { now: call.time, stored: call.found, call: (step > 0).then_some(call), is_over: false }
        }
        _ => {
            let now = funnel::nanoseconds(view.now.saturating_add(occasion.age as i64));
            Moment {
                now,
                stored: view.empty_at.filter(|&stored| i128::from(stored) > now),
                call: call.as_ref(),
                is_over: true,
            }
        }
    };
    let scene = picture::draw(occasion, &funnel, &moment);
    let [burst, count, period, quantity] = [view.burst, view.count, view.period, view.quantity].map(|n| n.to_string());
    let mut request = command(&[&"CL.THROTTLE", &occasion.key(), &burst, &count, &period]);
    request.extend((view.quantity > 1).then(|| quantity.into()));
    Story {
        title: text.title(),
        tint: "string",
        facts: vec![text.holds(&whole(funnel.size)), text.rate(&whole(view.count), &whole(view.period))],
        steps,
        caption: text.caption().into(),
        legend: vec![("gk-shade-3", text.earlier()), ("gk-lit", text.poured()), ("gk-bad gk-dashed", text.overflow())],
        controls: vec![
            Control::Button(text.send().into(), Act::Run(vec![request.clone()])),
            Control::Button(text.burst(BURST), Act::Run(vec![request; BURST])),
        ],
        outline: scene.sprites.iter().filter_map(|sprite| Some(sprite.spot.as_ref()?.hint.clone())).collect(),
        is_live: moment.is_over && moment.stored.is_some(),
        scene,
        ..Story::default()
    }
}
