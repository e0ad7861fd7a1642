// The engine's messages in Chinese. Each is a place, a cause and a remedy, and each is translated
// by itself. `…` stands for any text, which the translation takes as `$1`, `$2` and so on.

/** @type {Record<string, string>} */
const CLAUSES = {
  // Places.
  "ply …": "第 $1 步",
  "record …, line …, ply …, in …": "第 $1 局第 $2 行第 $3 步，局面 $4",
  "record …, line …": "第 $1 局第 $2 行",
  // Games.
  "… is not a game": "$1 不是已知的棋类",
  "choose tictactoe, …":
    "请选择 tictactoe、mnk:M,N,K（如 mnk:4,4,3）、connect4、connect4:WxH 或 checkers",
  "did you mean …?": "是否想输入 $1？",
  "a board of … by … has … cells": "$1×$2 的棋盘有 $3 格",
  "it must have 1 to 64": "格数须为 1 至 64",
  "a board of … by … must have 1 to 64 cells": "$1×$2 的棋盘格数须为 1 至 64",
  "no line of … fits a board of … by …": "$2×$3 的棋盘放不下 $1 子连线",
  "a board cannot have … columns": "棋盘不能有 $1 列",
  "choose 1 to … rows": "行数请选 1 至 $1",
  "choose 1 to …": "请选 1 至 $1",
  // Positions.
  "the board has … cells, but … has …, as in …": "输入有 $1 格，而 $2 有 $3 格，例如 $4",
  "row … has … cells": "第 $1 行有 $2 格",
  "write … rows of …, as in …": "请写 $1 行，每行 $2 格，例如 $3",
  "X has … marks and O has …": "X 有 $1 子，O 有 $2 子",
  "taking turns, they differ by one at most": "轮流落子时，双方最多相差一子",
  "both X and O have a line, but the game ends at the first":
    "X 和 O 都已连成一线，但第一条连线出现时对局就已结束",
  "take one away": "请去掉一条",
  "… has more marks, so it is …'s turn, not …'s": "$1 的子更多，所以应轮到 $2，而不是 $3",
  "… has a line, so … cannot have moved last": "$1 已连成一线，最后一步不可能是 $2 走的",
  "the game ends at the line": "连成一线时对局即结束",
  "… has lines that no one move made, but the game ends at the first":
    "$1 的几条连线不可能由同一步形成",
  "column … has a gap": "第 $1 列有悬空的棋子",
  "put the top row first": "棋子下方不能留空",
  "no game that … begins was found to lead to these discs": "找不到由$1先走而形成此局面的下法",
  "… begins, so it is …'s turn here": "$1先走，所以此时应轮到$2",
  "… is not a column, in …": "$2 中的 $1 不是列号",
  "write the columns played so far, each … to …, or …": "请依次写出已下的列号（$1 至 $2），或写 $3",
  "column … is off the board": "第 $1 列在棋盘之外",
  "columns are … to …": "列号为 $1 至 $2",
  "there is no column 0": "没有第 0 列",
  "columns count from 1 to …, unless …": "列号为 1 至 $1",
  "column … is full": "第 $1 列已满",
  "choose another": "请另选一个",
  "the game is over, as … has four in a row": "$1已连成四子，对局已结束",
  "the game is over, as the board is full": "棋盘已满，对局已结束",
  "stop there": "请到此为止",
  "the game is over, so there is no move": "对局已结束，无棋可走",
  "undo one, or start again": "请悔一步，或重新开始",
  "… does not say who moves": "$1 没有说明轮到谁走",
  "begin it with … or …": "请以 $1 或 $2 开头",
  "a man on square … would have been crowned": "$1 号格上的兵应已升王",
  "the board is empty": "棋盘是空的",
  "… is not a position": "$1 不是局面",
  "… does not begin with W or B": "$1 没有以 W 或 B 开头",
  "…'s pieces are listed twice": "$1的棋子列了两次",
  "write who moves, White's squares and Black's, as in …":
    "请依次写出行棋方、白方和黑方的格号，例如 $1",
  "… has … pieces, but a side has … at most": "$1有 $2 子，但每方最多 $3 子",
  "square … is listed twice": "$1 号格列了两次",
  "a square holds one piece": "每格只能放一子",
  "… has no pieces, so cannot have moved last": "$1没有棋子，最后一步不可能是它走的",
  "make it …'s turn": "请改为轮到$1",
  "… is not a square": "$1 不是格号",
  "checkers has squares 1 to 32": "英式跳棋的格号为 1 至 32",
  "square … belongs to International draughts (10 by 10)": "$1 号格属于国际跳棋（10×10）",
  // Records.
  "… is not a move": "$1 不是着法",
  "… is illegal": "$1 不合规则",
  "… is ambiguous": "$1 有歧义",
  "write the whole path, …": "请写出完整路径：$1",
  "play …": "可走 $1",
  "the comment is never closed": "注释没有结束",
  "the variation is never closed": "变着没有结束",
  "end it with …": "请以 $1 结束",
  "… is not a tag": "$1 不是标签",
  "write it on one line, as in …": "请写在一行内，例如 $1",
  "GameType … is …": "GameType $1 是 $2",
  "… opens a game of International draughts (10 by 10)": "$1 是国际跳棋（10×10）的开局",
  "only checkers (English draughts, GameType 21) is read": "只能读取英式跳棋（GameType 21）",
  "this is not text": "这不是文本文件",
  "save it as plain text in UTF-8": "请另存为 UTF-8 纯文本",
  "there is no game in it": "文件中没有对局",
  "this JSON is another program's": "这是其他程序的 JSON",
  "give a PDN file, …": "请选择 PDN 文件，或 `match --record` 写出的文件",
  "the file has over … games": "文件中超过 $1 局",
  "split it": "请拆分文件",
  // Trainings and runs.
  "… must be from … to …, not …": "$1 须在 $2 至 $3 之间，不能是 $4",
  "… is not a number such as …": "$1 不是数字（例如 $2）",
  "… is not a count": "$1 不是整数",
  "write a whole number, such as …": "请写整数，例如 $1",
  "… is not a list of sizes such as …": "$1 不是层大小的列表（例如 $2）",
  "a network has 1 to … hidden layers, not …": "网络须有 1 至 $1 个隐藏层，不能是 $2 个",
  "the page trains with 1 to … games": "局数须为 1 至 $1",
  "the page trains with 1 to … hidden units": "每层至少一个单元，合计最多 $1 个",
  "the page trains with … games at most": "网页最多训练 $1 局",
  "the page trains with … hidden units at most": "网页最多使用 $1 个隐藏单元",
  "use … for more": "更多请使用 $1",
  "there is nobody to play": "没有对手",
  "set … above 0": "请把至少一种对手的权重设为大于 0",
  "… trainings are running, which is the limit": "已有 $1 次训练在进行，达到上限",
  "stop one, or wait for it": "请停止一次，或等它结束",
  "… searches are running, which is the limit": "已有 $1 个搜索在进行，达到上限",
  "try again": "请重试",
  "… is training already": "$1 已在训练中",
  "… is in use by another training": "$1 正被另一次训练使用",
  "wait for it, or choose another folder": "请等它结束",
  "… is not a run in the runs folder": "找不到名为 $1 的训练",
  "choose a listed one": "请从列表中选择",
  "learning has stalled": "学习已停滞",
  "the measured skill has not improved in the last half of these … games":
    "在这 $1 局的后一半中，棋力没有提高",
  "the network has learnt nothing": "网络没有学到任何东西",
  "the solver did not finish in …": "求解器未能在 $1 内完成",
  "raise the time limit, …": "请换一个更接近终局的局面，或更小的棋盘",
  "this is not a whole safetensors file": "这不是完整的 safetensors 文件",
  "it is cut off or of another kind": "文件不完整，或类型不符",
  "this safetensors file is another program's": "这是其他程序的 safetensors 文件",
  "use a model that … wrote": "请使用 $1 写出的模型",
  "write …": "请写 $1",
};

/** @type {Record<string, string>} */
const SIDES = { Red: "红方", Yellow: "黄方", Black: "黑方", White: "白方" };

const PATTERNS = Object.entries(CLAUSES).map(([english, chinese]) => {
  const source = english.replace(/[()?.]/g, "\\$&").replaceAll("…", "(.+?)");
  return { pattern: new RegExp(`^${source}$`, "s"), chinese };
});

/**
 * A clause that has no translation stays as it is.
 * @param {string} message
 */
export function translate(message) {
  // What the user wrote is in backticks, and is neither cut nor changed.
  const parts = message.split(/([;:] )(?=(?:[^`]*`[^`]*`)*[^`]*$)/);
  const translated = parts.map((part) => {
    const found = PATTERNS.find(({ pattern }) => pattern.test(part));
    const chinese = found
      ? part.replace(found.pattern, found.chinese)
      : { "; ": "；", ": ": "：" }[part];
    return (
      chinese?.replace(/`[^`]*`|Red|Yellow|Black|White/g, (word) => SIDES[word] ?? word) ?? part
    );
  });
  return translated.some((part, index) => index % 2 === 0 && part !== parts[index])
    ? translated.join("")
    : undefined;
}
