//! Source text to a function, within bounds.

use rilua::compiler::lexer::Lexer;
use rilua::compiler::token::Token;
use rilua::vm::closure::{Closure, LuaClosure};
use rilua::vm::proto::ProtoRef;
use rilua::vm::state::LuaState;
use rilua::{LuaError, Val};

use super::{hexadecimal, operators};
use crate::script::budget;

/// How deep a syntax tree may be. rilua bounds nesting, but compiles `a + b + c ...` and `a.b.c ...` by recursion too.
const MAX_DEPTH: usize = 500;
/// The whole tree is held at once, at over a hundred bytes for a token.
const MAX_TOKENS: usize = 1_000_000;
/// Each `elseif` or `break` walks the list of those before it.
const MAX_BRANCHES: usize = 20_000;

/// Compiles `source`, which is never taken for bytecode, as a chunk called `name` (such as `@user_script`). The error
/// is Lua's message. Nothing is collected meanwhile, and nothing refers to the function yet.
pub fn compile(state: &mut LuaState, source: &[u8], name: &str) -> Result<Val, Vec<u8>> {
    let refuse = |(line, fault)| format!("{}:{line}: {fault}", rilua::error::chunkid(name)).into_bytes();
    let literals = hexadecimal::literals(source);
    let respelt = hexadecimal::respell(source, &literals);
    check_size(&respelt, name).map_err(refuse)?;
    let mut proto = rilua::compiler::compile(&respelt, name).map_err(|error| match error {
        LuaError::Syntax(error) => hexadecimal::restore(error.to_lua_bytes(), source, &literals),
        other => other.to_string().into_bytes(),
    })?;
    let guard = super::function(state, operators::guard, &[]);
    link(state, &mut proto, guard).ok_or_else(|| refuse((1, "control structure too long")))?;
    state.gc.gc_state.track_alloc(budget::share_of_code(&proto));
    Ok(Val::Function(state.gc.alloc_closure(Closure::Lua(LuaClosure::new(proto, state.global)))))
}

fn link(state: &mut LuaState, proto: &mut ProtoRef, guard: Val) -> Option<()> {
    let proto = ProtoRef::make_mut(proto);
    for (index, text) in std::mem::take(&mut proto.string_pool) {
        proto.constants[index as usize] = budget::new_string(state, &text);
    }
    operators::insert_guards(proto, guard)?;
    proto.protos.iter_mut().try_for_each(|inner| link(state, inner, guard))
}

/// What lies between a pair of brackets, or in a block.
#[derive(Default)]
struct Level {
    /// Operators and suffixes in the expression being read.
    links: usize,
    /// The depth of its deepest bracket.
    inner: usize,
    /// The depth of the deepest expression so far.
    deepest: usize,
}

/// Overestimates the tree's depth from the tokens alone. Every other fault is left for the parser to report.
fn check_size(source: &[u8], name: &str) -> Result<(), (u32, &'static str)> {
    use Token::*;
    // Each level takes a token, and each token a byte. Nor is any number so short slow to convert.
    if source.len() <= MAX_DEPTH {
        return Ok(());
    }
    if source.split(|byte| !byte.is_ascii_alphanumeric() && !b"._".contains(byte)).any(operators::is_slow_to_convert) {
        return Err((1, "malformed number"));
    }
    let (mut tokens, mut branches) = (0, 0);
    let mut lexer = Lexer::new(source, name);
    let (mut level, mut outer, mut after_operand) = (Level::default(), Vec::new(), false);
    while let Ok((token, span)) = lexer.next() {
        tokens += 1;
        branches += usize::from(matches!(token, ElseIf | Break));
        if tokens > MAX_TOKENS || branches > MAX_BRANCHES {
            return Err((span.line, "chunk is too long"));
        }
        let starts_statement = after_operand && matches!(token, Name(_) | Function | Do | If | Repeat);
        if starts_statement || matches!(token, Char(b',' | b';' | b'=') | Then | Else | ElseIf | Local | Return) {
            (level.links, level.inner) = (0, 0);
        }
        match token {
            Eos => break,
            Char(b'(' | b'[' | b'{') | Function | Do | If | Repeat => {
                if outer.len() > MAX_DEPTH {
                    break;
                }
                level.links += 1;
                outer.push(std::mem::take(&mut level));
            }
            Char(b')' | b']' | b'}') | End | Until => {
                let Some(parent) = outer.pop() else { break };
                level = Level { inner: parent.inner.max(level.deepest), ..parent };
            }
            Str(_) if after_operand => level.links += 1,
            Char(_) | And | Or | Concat | Eq | Ge | Le | Ne => level.links += 1,
            _ => {}
        }
        level.deepest = level.deepest.max(level.links + level.inner);
        if level.deepest > MAX_DEPTH {
            return Err((span.line, "chunk has too many syntax levels"));
        }
        after_operand =
            matches!(token, Name(_) | Number(_) | Str(_) | Nil | True | False | Dots | End | Char(b')' | b']' | b'}'));
    }
    Ok(())
}
