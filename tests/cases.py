"""Files that are easy to misread, with their right results. Every interface is given each."""

import io
import zipfile
from typing import NamedTuple

import openpyxl

HEADER = "state,action,next_state,probability,reward\n"
TITLES = HEADER.strip().split(",")
MACHINE = {"working": 27.142857, "worn": 21.428571}


class Case(NamedTuple):
    data: bytes | str
    #: The right values or, if there are none, the file is refused.
    values: dict | None = None
    #: Part of the refusal, or of a remark.
    says: str = ""
    gamma: float = 0.9
    #: The answer to give when asked which column is which.
    columns: tuple | None = None

    @property
    def bytes(self):
        return self.data if isinstance(self.data, bytes) else self.data.encode()


def workbook(*sheets, merged=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for block in merged:
        sheet.merge_cells(block)
    book.save(file)
    return file.getvalue()


def tampered(data, part, old, new):
    """The workbook with a piece of one part's XML replaced."""
    source, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            xml = source.read(name)
            assert name != part or old in xml
            archive.writestr(name, xml.replace(old, new, 1) if name == part else xml)
    return file.getvalue()


SHEET = "xl/worksheets/sheet1.xml"
FORMULAS = workbook([TITLES, ["a", "go", "end", 1, 1], ['="a"', '="b"', '="end"', "=1", "=9"]])
THIRDS = workbook([TITLES, ["a", "go", "end", 1, "=10/4"]])
LADDER = HEADER + "".join(
    f"{s},risky,{s + 1},0.6,-1\n{s},risky,0,0.4,-1\n{s},safe,{s + 1},0.5,-1\n{s},safe,{s},0.5,-1\n"
    for s in range(45)
)
RACECAR = "к,п,к,1,1\nк,ш,к,0.5,2\nк,ш,т,0.5,2\nт,п,к,0.5,1\nт,п,т,0.5,1\nт,ш,г,1,-10\n"
IN_ORDER = (1, 2, 3, 4, 5)
KEEP = (
    "keep;good;fair;poor;bad;reward\ngood;0.6;0.4;0;0;5\nfair;0;0.6;0.4;0;3\npoor;0;0;0.6;0.4;1\n"
    "bad;0;0;0;1;0\n"
)
RENEW = "renew;good;fair;poor;bad;reward\n" + "".join(
    f"{state};1;0;0;0;-2\n" for state in ("good", "fair", "poor", "bad")
)
WEAR = {"good": 32.864364}
WIDE = (
    "state,action,good,fair,poor,bad,reward\ngood,keep,0.6,0.4,0,0,5\ngood,renew,1,0,0,0,-2\n"
    "fair,keep,0,0.6,0.4,0,3\nfair,renew,1,0,0,0,-2\npoor,keep,0,0,0.6,0.4,1\n"
    "poor,renew,1,0,0,0,-2\nbad,keep,0,0,0,1,0\nbad,renew,1,0,0,0,-2\n"
)
HALL = "s,a,s',r\nhall,walk,door,-1\nhall,rest,hall,0\ndoor,walk,out,10\n"
WEATHER = "sun,sun,0.8,2\nsun,rain,0.2,0\nrain,sun,0.5,1\nrain,rain,0.5,-1\n"
RECORDS = (
    '[{"state": "low", "action": "save", "next_state": "high", "probability": 1, "reward": 0},\n'
    ' {"reward": 19, "state": "high", "action": "spend", "next_state": "low", "probability": 1}]'
)
GYMNASIUM = (
    '{"0": {"0": [[0.7, 1, 0.0, false], [0.3, 0, 0.0, false]]},'
    ' "1": {"0": [[0.6, 2, 5.0, true], [0.4, 0, 0.0, false]]}, "2": {"0": [[1.0, 2, 0, true]]}}'
)


def cells(text):
    return [line.split(";") for line in text.splitlines()]


TABLES = {
    "a reward of 16,000 digits": Case(
        f"{HEADER}A,go,B,1,{'1' * 16_000}x", says="Row 2: the reward “1111"
    ),
    "an open quote": Case(
        HEADER.replace("\n", ",notes\n") + 'A,go,B,1,1,"first\nA,best,end,1,50,x\nB,go,end,1,2,y\n',
        says="Row 2: a quotation mark",
    ),
    "a quote that a later row closes": Case(
        HEADER.replace("\n", ",notes\n") + 'A,go,B,1,1,"a\nA,best,end,1,50,x\nB,go,end,1,2,5"\n',
        says="Row 2: a quotation mark",
    ),
    "a note over two lines": Case(
        HEADER.replace("\n", ",notes\n") + 'A,go,B,1,1,"one,\ntwo"\n',
        {"A": 1},
        "Ignored column “notes”",
    ),
    "a hash name with no reward": Case(
        HEADER + "#1,go,#2,1,5\n#1,quit,end,1,\n#2,go,end,1,1\n", says="Row 3: the reward is empty"
    ),
    "hash names": Case(HEADER + "#1,go,#2,1,5\n#2,go,end,1,1\n", {"#1": 5.9}, "not as comments"),
    "a row commented out": Case(
        HEADER + "#A,old,B,1,50\nA,go,B,1,1\nB,go,end,1,2\n", says="Row 2: “#A” may be a state"
    ),
    "comments and a footer": Case(
        f"Upkeep\n{HEADER}# by hand, for now\nA,go,end,1,1\nSource: the notes\n",
        {"A": 1},
        "row 1 (“Upkeep”), row 3 (“# by hand for now”), row 5 (“Source: the notes”)",
    ),
    "a transition above the header": Case(
        "A,best,end,1,50\n" + HEADER + "A,go,end,1,1\n", says="Row 1 looks like a transition"
    ),
    "a row with other separators": Case(
        HEADER + "A,go,end,1,1\nA;best;end;1;50\n", says="Row 3 has only 1 of the 5 cells"
    ),
    "a space in a number": Case(
        HEADER.replace(",", " ") + "A sell end 1 1 000\nA keep end 1 5\n", says="Row 2 has more"
    ),
    "a space in the only number": Case(
        HEADER.replace(",", " ") + "1 0 2 1 1 000\n", says="Row 2 has more"
    ),
    "a decimal comma under a padded header": Case(
        HEADER.replace("\n", ",\n") + "A,go,end,1,2,5\n", says="Row 2 has more"
    ),
    "a mixed fraction": Case(HEADER + "A,sell,end,1,1½\nA,keep,end,1,1\n", {"A": 1.5}),
    "a power": Case(HEADER + "A,sell,end,1,10³\n", says="Row 2: the reward “10³”"),
    "1 and 1.0": Case(HEADER + "0,0,1.0,1.0,0\n1,0,2.0,1.0,10\n", {"0": 9}, "“1” and “1.0”"),
    "1 and 1.0, with a byte-order mark": Case(
        "\ufeff" + HEADER + "0,0,1.0,1.0,0\n1,0,2.0,1.0,10\n", {"0": 9}, "“1” and “1.0”"
    ),
    "a workbook's state 0.125": Case(
        workbook([TITLES, [0.125, "go", 1, 1, 1.234]]), {"0.125": 1.234}
    ),
    "formulas with no values": Case(FORMULAS, says="Row 3: the state is a formula with no saved"),
    "a formula with its value": Case(tampered(THIRDS, SHEET, b"<v />", b"<v>2.5</v>"), {"a": 2.5}),
    "a formula with a stand-in 0": Case(
        tampered(THIRDS, SHEET, b"<v />", b"<v>0</v>"), says="Row 2: the reward is a formula"
    ),
    "a spreadsheet's error": Case(
        workbook([TITLES, ["a", "go", "#REF!", 1, 1]]), says="Row 2: the next_state is the spread"
    ),
    "a terminated column": Case(
        "state,action,probability,next_state,reward,terminated\n0,0,1.0,1,-1,False\n"
        "0,1,1.0,0,-1,False\n1,0,1.0,2,-1,True\n1,1,1.0,0,-1,False\n2,0,1.0,2,-1,True\n"
        "2,1,1.0,1,-1,False\n",
        {"0": -1.9, "1": -1, "2": -1},
        "“terminated” end the episode",
    ),
    "a done column and a state called end": Case(
        "s,a,s',p,r,done\nend,go,end,1,3,1\nend,stop,,1,2,yes\n", {"end": 3}, "lead to “end 2”"
    ),
    "an unclear done": Case("s,a,s',p,r,done\nA,go,A,1,3,maybe\n", says="Row 2: the done mark"),
    "NumPy's header": Case(
        "# state action next_state probability reward\ncalm sail calm 0.6 3\n"
        "calm sail rough 0.4 1\ncalm moor calm 1 1\nrough sail sunk 0.25 -9\n"
        "rough sail calm 0.75 2\n"
        "rough moor calm 0.5 0\nrough moor rough 0.5 -1\n",
        {"calm": 11.318681, "rough": 8.351648},
    ),
    "the same as above": Case(
        HEADER + "working,run,working,0.75,4\n,,worn,0.25,4\nworn,run,worn,0.5,2.5\n"
        ",,broken,0.5,-6\n,repair,working,1,-3\n",
        MACHINE,
        "taken from the row above, in row 3, row 5, row 6",
    ),
    "nothing above to be the same as": Case(
        HEADER + "A,go,B,1,1\nB\n,go,end,1,2\n", says="Row 4: the state is empty"
    ),
    "merged cells": Case(
        workbook(
            [
                TITLES,
                ["working", "run", "working", 0.75, 4],
                [None, None, "worn", 0.25, None],
                ["worn", "run", "worn", 0.5, 2.5],
                [None, None, "broken", None, -6],
                [None, "repair", "working", 1, -3],
            ],
            merged=["A2:A3", "B2:B3", "E2:E3", "A4:A6", "B4:B5", "D4:D5"],
        ),
        MACHINE,
    ),
    "R's row names": Case(
        '"state" "action" "next_state" "probability" "reward"\n'
        '"1" "working" "run" "working" 0.75 4.0\n"2" "working" "run" "worn" 0.25 4.0\n'
        '"3" "worn" "run" "worn" 0.5 2.5\n"4" "worn" "run" "broken" 0.5 -6.0\n'
        '"5" "worn" "repair" "working" 1.0 -3.0\n',
        MACHINE,
        "Ignored column 1",
    ),
    "row numbers where every next state could be a probability": Case(
        HEADER.replace(",", " ") + "1 0 go 1 1 5\n2 1 go 0 1 2\n", {"0": 6.8 / 0.19}
    ),
    "row numbers that could be states": Case(
        "s\ta\ts'\tp\tr\tnote\n1\t0\tgo\t1\t1\t5\tx\n2\t1\tgo\t1\t1\t2\ty\n",
        says="“1” only numbers the row",
    ),
    "a decimal comma that is no row name": Case(
        "s,a,s',r,p\nA,go,B,2,5,1\n", says="Row 2 has more"
    ),
    "a row with full-width commas": Case(
        HEADER + "A,go,B,1,1\nB，stay，B，1，10\n", says="Row 3 has"
    ),
    "comments with commas, and titles with numbers": Case(
        f"Name:,Ann,,Week,3\n# states 0,1,2,3,4\n{HEADER}#states: A,B,C\nA,go,B,1,1\n",
        {"A": 1},
        "row 2 (“# states 0 1 2 3 4”), row 4",
    ),
    "notes of several words": Case(
        "s a s' p r notes\nA go B 1 1 the only way\n", {"A": 1}, "“notes”"
    ),
    "no header, and formulas in the first rows": Case(
        "A,go,B,p,-c\nA,go,A,1-p,-c\nB,go,C,1,3\n", says="Row 1: the probability", columns=IN_ORDER
    ),
    "no header, and a short first row": Case(
        "A,go,5\nB,go,C,1,3\n", says="Row 1 has only 3", columns=IN_ORDER
    ),
    "pandas' titles": Case("0,1,2,3,4\nA,go,B,1,3\n", {"A": 3}, "the header", columns=IN_ORDER),
    "other headers": Case(
        "idstatefrom,idaction,idstateto,probability,reward\n0,0,1,0.45,2\n0,0,0,0.55,-1\n"
        "0,1,2,1,1.5\n1,0,2,0.35,7\n1,0,0,0.65,0\n1,1,1,0.2,1\n1,1,2,0.8,3\n",
        {"0": 4.007628, "1": 4.664215},
        gamma=0.85,
        columns=IN_ORDER,
    ),
    "Ukrainian headers": Case(
        "стан,дія,наступний стан,ймовірність,винагорода\n" + RACECAR,
        {"к": 15.5, "т": 14.5},
        "the header in row 1",
        columns=IN_ORDER,
    ),
    "no header": Case(RACECAR, {"к": 15.5, "т": 14.5}, columns=IN_ORDER),
    "no header, and names like one": Case(
        "s,a,s2,1,4\ns2,a,to,1,1\n", {"s": 4.9}, columns=IN_ORDER
    ),
    "no header, and a faulty first row": Case(
        "A,best,end,1,5o\nA,go,end,1,1\n", says="Row 1: the reward “5o”", columns=IN_ORDER
    ),
    "German costs in another order": Case(
        "Plan\nKosten;Nach;Von;Aktion;W;Ende\n2,5;A;A;los;1;1\n",
        {"A": -2.5},
        "“Kosten” were read as negative rewards",
        columns=(3, 4, 2, 5, -1, 6),
    ),
    "costs": Case(
        HEADER.replace("reward", "cost") + "good,run,good,0.8,0\ngood,run,worn,0.2,0\n"
        "worn,run,worn,1,3\nworn,repair,good,1,5\n",
        {"good": -7.627119, "worn": -11.864407},
        "read as negative rewards",
    ),
    "rewards and costs": Case("s,a,s',p,r,cost\nA,go,B,1,5,2\n", {"A": 3}, "taken off the rewards"),
    "a state out of reach": Case(
        HEADER + "A,go,b,1,1\nB,go,end,1,2\n", {"A": 1}, "Out of reach from the start, A: B, end"
    ),
    "a Baltic code page": Case(
        (HEADER + "šaltas,eiti,šiltas,1,2\n").encode("cp1257"), {"šaltas": 2}, "Windows-1257"
    ),
    "a pound sign in a code page": Case(
        (HEADER + "A,go,£5,1,2\n").encode("cp1252"), {"A": 2}, "save it as CSV UTF-8"
    ),
    "a near-tie": Case(
        HEADER + "A,low,A,1,1\nA,high,A,1,1.000009\n", {"A": 1000009}, gamma=0.999999
    ),
    "a ladder": Case(LADDER, {"0": -89.666667}, gamma=1),
    "a matrix for each action": Case(f"{KEEP}\n{RENEW}", WEAR, "Read as a matrix"),
    "matrices with titles, dashes and decimal commas": Case(
        f"Upkeep\n{KEEP}Then renewal\n{RENEW}".replace(";0;", ";–;").replace(".", ","),
        WEAR,
        "row 1 (“Upkeep”), row 7 (“Then renewal”)",
    ),
    "matrices in Markdown": Case(
        "".join(f"| {' | '.join(row)} |\n" for row in cells(KEEP + RENEW)), WEAR
    ),
    "numbered decisions": Case("state,decision,0,1,cost\n0,1,.5,.5,9\n0,2,0,1,2\n", {"0": -2}),
    "matrices in a workbook": Case(workbook(cells(f"{KEEP}\n{RENEW}")), WEAR),
    "a second matrix with other columns": Case(
        KEEP + "renew;reward;Good\nfair;-2;1\npoor;-2;1\nbad;-2;1\ngood;-;-\n", WEAR, "row 10"
    ),
    "a column for each next state": Case(WIDE, WEAR, "“good”, “fair”, “poor”, “bad”"),
    "a matrix of costs between numbered states, with pandas' index and notes": Case(
        ",state,action,0,1,cost,notes\n0,0,run,0.5,0.5,1,cheap\n1,1,fix,1,,4,\n",
        {"0": -2.8 / 0.145},
        "Ignored column 1, column “notes”",
    ),
    "a matrix whose states are named like columns": Case(
        "state,action,s1,s2,R,T,reward\ns1,a,0,1,0,0,1\ns2,a,0,0,0.5,0.5,2\n", {"s1": 2.8}
    ),
    "an ordinary table whose states are named like its columns": Case(
        "s,a,s2,p,r\ns2,go,1,1,2\np,go,0,1,1\n1,go,p,1,0\n", {"s2": 2.81}
    ),
    "one matrix and no action": Case("from,S,R,r\nS,0.8,0.2,1.6\nR,0.5,0.5,0\n", {"S": 12.054795}),
    "a matrix with its columns in another order": Case(
        "reward,B,action,A,state\n1,0.5,go,0.5,A\n2,1,go,0,B\n", {"A": 1 / 0.055}
    ),
    "a matrix with a misspelt row": Case(
        KEEP.replace("poor;0", "POOR;0") + RENEW, {"bad": 27.577928}, "no column for “POOR”"
    ),
    "a matrix with a faulty cell": Case(
        KEEP + RENEW.replace("poor;1", "poor;l"), says="Row 9: the probability “l”"
    ),
    "a matrix with a row of zeros": Case(
        KEEP.replace(";1;0\n", ";0;0\n"), says="Row 5: the probabilities for state bad"
    ),
    "a matrix with a column of totals": Case(
        "go,A,B,total,reward\nA,0.5,0.5,1,3\n", says="going to “A”, “B”, “total”"
    ),
    "matrices with no action's name": Case(
        (KEEP + RENEW).replace("keep", "").replace("renew", ""),
        says="name in a matrix's top left cell",
    ),
    "a matrix with no rewards": Case(
        "keep,good,bad\ngood,0.6,0.4\nbad,0,1\n", says="Row 1: this matrix of probabilities has no"
    ),
    "matrices side by side": Case(
        "keep,A,B,reward,renew,A,B,reward\nA,0,1,5,A,1,0,2\nB,0,1,0,B,1,0,2\n",
        says="“A” has 2 columns",
    ),
    "a sheet for each matrix": Case(workbook(cells(KEEP), cells(RENEW)), says="each hold a matrix"),
    "no probability": Case(HALL, {"hall": 8}, "every outcome was read as certain"),
    "no probability, and two outcomes": Case(
        HALL + "hall,walk,hall,-1\n",
        says="Rows 2, 5: the probabilities for state hall, action walk",
    ),
    "no probability, and an open quote": Case(
        HALL.replace("walk,door", '"walk,door').replace("rest", 'rest"'), says="Row 2: a quotation"
    ),
    "no probability, and a row with other separators": Case(
        HALL + "hall run out 9\n", says="Row 5 has only 1 of the 4 cells"
    ),
    "no probability, and a row above the header": Case(
        "hall,run,out,9\n" + HALL, says="Row 1 looks like a transition"
    ),
    "a column that may be the probability": Case(
        "s,a,s',r,level\nhall,walk,out,8,3\n", {"hall": 8}, "“level”", columns=(1, 2, 3, 0, 4)
    ),
    "no actions": Case(
        "state,next_state,probability,reward\n" + WEATHER, {"sun": 12.054795}, "has one action"
    ),
    "JSON records": Case(RECORDS, {"low": 90}),
    "JSON records with other keys": Case(
        '[{"von": [0, 1], "tun": 1, "nach": "z", "w": 1, "lohn": 1.234}]',
        {"(0, 1)": 1.234},
        columns=IN_ORDER,
    ),
    "a faulty JSON record": Case(RECORDS.replace("19", "null"), says="Row 2: the reward is empty"),
    "a JSON record of several outcomes": Case(
        RECORDS.replace('"next_state": "high"', '"next_state": {"high": 1}'),
        says="Row 1: the next_state holds several values",
    ),
    "broken JSON": Case(RECORDS.replace("19,", "19"), says="Line 2, column 16: this is not valid"),
    "a JSON key given twice": Case(GYMNASIUM.replace('"1":', '"0":'), says="“0” is given twice"),
    "other JSON": Case('{"states": ["a"], "gamma": 0.9}', says="neither a list of records"),
    "Gymnasium's P as JSON": Case(GYMNASIUM, {"0": 3.755962, "2": 0}, "Read as Gymnasium's P"),
    "an action in two cases": Case(
        HEADER + "A,run,A,0.75,4\nA,RUN,B,0.25,4\n", says="Is “RUN” in row 3 meant to be the same"
    ),
    "a misspelt state": Case(
        HEADER + "worn,run,A,0.75,4\nwron,run,B,0.25,4\n", says="Is “wron” in row 3 meant to be"
    ),
    "a reward of -inf": Case(
        HEADER + "A,fly,sky,1,-inf\nB,go,end,1,2\nA,go,B,1,1\n", {"A": 2.8}, "-inf: A / fly"
    ),
    "an infinite cost in a matrix": Case(
        "go,A,B,cost\nA,0,1,2\nfly,A,B,cost\nA,0,0,∞\n", {"A": -2}
    ),
    "nothing but -inf": Case(
        HEADER + "A,go,B,1,1\nB,go,end,1,−∞\n", says="Row 3: every action of state B"
    ),
}

MAPS = {
    "an unclosed list": Case(
        "[" + "'SFHFFFFFFFHFHFFFFFFFFFFFFFHHFH' " * 30, says="is never closed"
    ),
    "a word in the top row": Case(",wall,,+10\n,#,,-1\nS,,,\n", says="Cell r1c2: “wall”"),
    "a word alone in the top row": Case("goal,,\n,#,\nS,,5\n", says="Cell r1c1: “goal”"),
    "words for the top row": Case("wall wall wall\nS . 5\n", says="Cell r1c1: “wall”"),
    "a title and a legend": Case(
        "Level 1\nS . +2\nmade by hand, quickly\n", {"r1c2": 1.951220}, "line 1 (“Level 1”), line 3"
    ),
    "a phrase in the top row": Case(",,goal +10\n,#,\nS,,-1\n", says="Cell r1c3: “goal +10”"),
    "a word above some drawn floor": Case("Goal,,,\n,#,,\nS,.,,-10\n", says="Cell r1c1: “Goal”"),
    "words in a short last row": Case("S . . .\n. # . .\n-5 lava pit\n", says="Cell r3c2: “lava”"),
    "a title as wide as the map": Case(
        "Map for week 3\nS . +2 #\nS = start\n", {"r1c2": 1.951220}, "week 3”), line 3"
    ),
    "a far-off formatted cell": Case(workbook([{1: "S", 2: 5, 2000: ""}]), {"r1c1": 4.878049}),
    "a code fence": Case("```\nS . +2\n```\n", {"r1c2": 1.951220}, "Skipped line 1"),
    "a maze of digits": Case(
        "1 1 1 1 1\n1 S 0 0 1\n1 1 1 0 1\n1 3 0 0 1\n1 1 1 1 1\n",
        {"r2c2": 1},
        "Every digit was read as a terminal cell that pays that much. Write . for floor and # for",
    ),
    "pandas' column numbers": Case(
        "0,1,2\nS,.,.\n.,#,-1\n.,.,1\n", {"r1c1": 0}, "top row counts up"
    ),
    "an unknown letter": Case("S...\n.#*.\n...G\n", says="Cell r2c3: “*”"),
    "an unknown letter in a list": Case("['SFF', 'FXG']", says="Cell r2c2: “X”"),
    "no start": Case(
        "-2 . . +7\n. . # .\n",
        {"r1c2": 4.954963, "r2c1": 2.320866},
        "r1c2 was taken as the start",
        gamma=0.8,
    ),
    "a slip in the map": Case("S . 1\nslip: 0.3\n", says="Line 2: “slip: 0.3” is not understood"),
    "merged walls": Case(
        workbook([["#", None], ["S", 5]], merged=["A1:B1"]), {"r2c1": 4.878049}, "digit"
    ),
    "CS188's floor": Case("_ _ _ _\n_ # _ 5\nS _ _ -5\n", {"r3c1": 2.528182}),
    "X for a wall": Case(
        "0 0 0 0 4\n0 X X 0 -2\nS 0 0 0 0\n", says="Cell r2c2: “X” is not a known"
    ),
    "X among ones": Case(
        "1 1 1 1 4\n1 X X 1 -2\nS 1 1 1 1\n", says="Cell r2c2: “X” is not a known"
    ),
    "a maze in X and spaces": Case("XXXXX\nXS GX\nXXXXX\n", says="Cell r1c1: “X” is not a known"),
    "an open maze in X and spaces": Case("S X  \n  X G\n", says="Cell r1c2: “X” is not a known"),
    "a maze in # and spaces": Case("Maze\n#####\n#S G#\n#####\n", {"r2c3": 0.975610}),
    "a formula in a map": Case(workbook([["S", "=2+3"]]), says="Cell r1c2 is a formula"),
}

FOREIGN = {
    "Cassandra": "discount: 0.9\nvalues: reward\nstates: 2\nactions: 1\nT: 0 : 0 : 1 1.0\n"
    "T: 0 : 1 : 1 1.0\nR: 0 : 0 : * : * 5\n",
    "four columns and no header": "a,go,b,1\nb,go,c,2\n",
    "nested lists": '[["S", "F"], ["H", "G"]]',
    "XML": '<?xml version="1.0"?>\n<mdp><t s="a" p="1" r="2"/></mdp>',
    "prose": "Dear class,\nplease hand in exercise 3 by week 2.\n",
    "a picture": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
}
