//! The instructions that rilua cannot be left alone with.
//!
//! `..` allocates its result, however large, before any limit is looked at, and prints a few numbers wrongly. `%` fuses
//! its multiplication, so it rounds differently from Lua's. Compiled code therefore calls [`guard`] just before each,
//! which does the work itself and skips the instruction. Errors are left to the instruction, which can name variables.

use std::ops::Range;

use rilua::vm::instructions::{Instruction, MAXARG_BX, MAXARG_SBX, OpCode, index_k, is_k};
use rilua::vm::proto::Proto;
use rilua::vm::state::LuaState;
use rilua::{LuaResult, Val, runtime_error};

use super::buffer::Buffer;
use super::frame::Frame;
use super::numeral;

/// Fails if a jump or the guard's constant would be out of an instruction's reach.
pub fn insert_guards(proto: &mut Proto, guard: Val) -> Option<()> {
    // An operand can look like either, which the pass below sorts out.
    let is_guarded = |&word: &u32| matches!(Instruction::from_raw(word).opcode(), OpCode::Concat | OpCode::Mod);
    if !proto.code.iter().any(is_guarded) {
        return Some(());
    }
    let (register, constant) = (u32::from(proto.max_stack_size), proto.constants.len() as u32);
    let call = [Instruction::a_bx(OpCode::LoadK, register, constant), Instruction::abc(OpCode::Call, register, 1, 1)];
    let (mut code, mut lines, mut moved, mut jumps) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut is_operand = false;
    for (at, (&word, &line)) in proto.code.iter().zip(&proto.line_info).enumerate() {
        let instruction = Instruction::from_raw(word);
        moved.push(code.len());
        if !std::mem::take(&mut is_operand) {
            match instruction.opcode() {
                OpCode::Concat | OpCode::Mod => code.extend(call.map(Instruction::raw)),
                OpCode::Jmp | OpCode::ForLoop | OpCode::ForPrep => jumps.push(at),
                OpCode::SetList => is_operand = instruction.c() == 0,
                _ => {}
            }
        }
        code.push(word);
        lines.resize(code.len(), line);
    }
    if code.len() == proto.code.len() {
        return Some(());
    }
    moved.push(code.len());
    for at in jumps {
        let mut jump = Instruction::from_raw(proto.code[at]);
        let target = *moved.get((at + 1).checked_add_signed(jump.sbx() as isize)?)?;
        jump.set_sbx(Some(target as i32 - moved[at] as i32 - 1).filter(|offset| offset.abs() <= MAXARG_SBX)?);
        code[moved[at]] = jump.raw();
    }
    for local in &mut proto.local_vars {
        for end in [&mut local.start_pc, &mut local.end_pc] {
            *end = moved.get(*end as usize).map_or(*end, |&at| at as u32);
        }
    }
    (proto.code, proto.line_info) = (code, lines);
    proto.constants.push(guard);
    proto.max_stack_size += 1;
    (constant <= MAXARG_BX).then_some(())
}

/// The caller's instruction at `saved_pc - back`, and its operands B and C if they name values.
fn instruction_of_caller(state: &LuaState, back: usize) -> Option<(Instruction, [Val; 2])> {
    let caller = &state.call_stack[state.ci.checked_sub(1)?];
    let Val::Function(function) = state.stack_get(caller.func) else { return None };
    let proto = &state.gc.closures.get(function)?.as_lua()?.proto;
    let instruction = Instruction::from_raw(*proto.code.get(caller.saved_pc - back)?);
    let operand = |field| match is_k(field) {
        true => proto.constants.get(index_k(field) as usize).copied().unwrap_or(Val::Nil),
        false => state.stack_get(caller.base + field as usize),
    };
    Some((instruction, [operand(instruction.b()), operand(instruction.c())]))
}

pub fn guard(state: &mut LuaState) -> LuaResult<u32> {
    let Some((instruction, operands)) = instruction_of_caller(state, 0) else { return Ok(0) };
    let (caller, base) = (state.ci - 1, state.call_stack[state.ci - 1].base);
    let result = match (instruction.opcode(), operands) {
        (OpCode::Mod, [a, b]) => {
            state.to_number(a)?.zip(state.to_number(b)?).map(|(a, b)| Val::Num(a - (a / b).floor() * b))
        }
        (OpCode::Concat, _) => {
            concatenate(state, base + instruction.b() as usize..base + instruction.c() as usize + 1)?
        }
        _ => None,
    };
    if let Some(result) = result {
        state.stack[base + instruction.a() as usize] = result;
        state.call_stack[caller].saved_pc += 1;
    }
    Ok(0)
}

/// Works from the right, as Lua does, and leaves each partial result in its first operand's register.
fn concatenate(state: &mut LuaState, slots: Range<usize>) -> LuaResult<Option<Val>> {
    let mut end = slots.end;
    while let [.., a, b] = state.stack[slots.start..end] {
        let operands = state.stack[slots.start..end].iter().rev();
        let plain = operands.take_while(|value| matches!(value, Val::Str(_) | Val::Num(_))).count();
        let first = end - plain.max(2);
        state.stack[first] = if plain >= 2 {
            join(state, first..end)?
        } else if let Some(method) =
            [a, b].map(|it| state.metafield(it, "__concat")).into_iter().find(|it| !it.is_nil())
        {
            state.call(&[method, a, b])?
        } else {
            let empty = Val::Str(state.gc.intern_string(b""));
            state.stack[end..slots.end].fill(empty);
            return Ok(None);
        };
        end = first + 1;
    }
    Ok(Some(state.stack[slots.start]))
}

fn join(state: &mut LuaState, slots: Range<usize>) -> LuaResult<Val> {
    const LONGEST_NUMBER: usize = 24;
    let size = |value: &Val| if let Val::Str(text) = *value { state.bytes(text).len() } else { LONGEST_NUMBER };
    let (length, mut joined) =
        (state.stack[slots.clone()].iter().map(size).fold(0, usize::saturating_add), Buffer::default());
    joined.room(state, length)?;
    for slot in slots {
        joined.add_value(state, state.stack[slot])?;
    }
    joined.finish(state)?;
    Ok(state.pop())
}

/// In wasm, rilua reads a number by trying ever shorter prefixes, so many digits before much else take quadratic time.
pub fn is_slow_to_convert(text: &[u8]) -> bool {
    const SLOW: usize = 1 << 24;
    text.len() > 2 * SLOW.isqrt() && {
        let start = numeral::skip(text, 0, &numeral::is_space);
        let digits = numeral::skip(text, start, &|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) - start;
        digits > 64 && digits.saturating_mul(text.len()) > SLOW && !text.iter().all(u8::is_ascii_digit)
    }
}

/// For the hook, which runs before every instruction while such a string exists.
pub fn refuse_slow_conversion(state: &LuaState) -> LuaResult<()> {
    use OpCode::*;
    let Some((instruction, operands)) = instruction_of_caller(state, 1) else { return Ok(()) };
    let first = state.call_stack[state.ci - 1].base + instruction.a() as usize;
    let values = match instruction.opcode() {
        Add | Sub | Mul | Div | Mod | Pow => &operands[..],
        Unm => &operands[..1],
        ForPrep => &state.stack[first..first + 3],
        _ => &[],
    };
    if values.iter().any(|&value| matches!(value, Val::Str(text) if is_slow_to_convert(state.bytes(text)))) {
        return Err(runtime_error("attempt to perform arithmetic on a string value"));
    }
    Ok(())
}
