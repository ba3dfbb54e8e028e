//! What can be wrong with a lesson.

use glasskey_language::Language;
use glasskey_protocol::lesson::Mistake;

pub type Result<T> = std::result::Result<T, Mistake>;

strings! {
    too_large: "A lesson can be 256 kB at most.", "一节课最大为 256 kB。";
    not_utf8: "This is not UTF-8. Save the file again, with that encoding.", "这不是 UTF-8 文本。请用 UTF-8 编码重新保存文件。";
    untitled: "A lesson begins with its title, as in “# Counting”.", "课程要以标题开头，例如“# 计数”。";
    retitled: "A lesson has one title. Begin a page with “##”.", "一节课只有一个标题。请用“##”开始新的一页。";
    unknown_setting: "The only setting is “paused”.", "唯一可用的设置是“paused”。";
    unclosed_fence: "This fence is never closed.", "这个代码块没有闭合。";
    nested_fence: "This kind of fence must begin at the margin, outside any list, quotation or other fence.", "这种代码块必须顶格书写，不能放在列表、引用或其他代码块里。";
    too_deep: "Lists and quotations are nested too deeply here.", "这里的列表或引用嵌套太深。";
    too_many_cells: "A lesson's tables can have 20,000 cells at most.", "一节课的表格总共最多只能有 20,000 个单元格。";
    retranslated: "The Chinese has begun already, and lasts until the next fence or heading.", "中文部分已经开始，并会持续到下一个代码块或标题。";
    unclosed_quote: "A quote is never closed.", "有一个引号没有闭合。";
    glued_quote: "A closing quote must be followed by a space.", "闭合引号后面必须是空格。";
    stray: "This is neither a command after a prompt nor a reply straight under one. A mark such as @unordered goes above its command.", "这一行既不是提示符后的命令，也不是紧跟在命令下的回复。@unordered 之类的标记要写在命令的上方。";
    odd_name: "The command's name has a character that is not ASCII, such as a no-break or full-width space.", "命令名中有非 ASCII 字符，例如不换行空格或全角空格。";
    directive: "A lesson cannot follow this directive.", "课程无法执行这条指示。";
    empty: "This fence has no command.", "这个代码块里没有命令。";
    crowded: "A page can have four clients at most.", "一页最多只能有四个客户端。";
    unasked: "A question begins with a line that asks it.", "问题的第一行应当是题目。";
    options: "A question needs two options or more: “+” begins the right one, and “-” each of the others.", "问题至少需要两个选项：正确的一项以“+”开头，其余以“-”开头。";
    unanswered: "The question goes on the first line, and its answer under it.", "第一行写问题，答案写在下面。";
    second_exercise: "A page has one exercise. Begin another page with “##”.", "一页只能有一个练习。请用“##”另起一页。";
    unchecked: "This exercise has no “check” fence.", "这个练习缺少“check”代码块。";
    lone_check: "A check has only commands, from one client, each after a prompt.", "检查只能包含同一个客户端的命令，并且每条都要带提示符。";
    no_replies: "A check needs the reply that a command must give, on the lines under it.", "检查需要在命令下面写出它应当给出的回复。";
}

pub fn mistake(line: usize, why: fn(Text) -> &'static str) -> Mistake {
    Mistake { line, why: [Language::English, Language::Chinese].map(|language| why(Text(language)).into()) }
}
