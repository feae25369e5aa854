"""These cues make a sentence a lasting preference, or tie it to the task at hand.

Quoted text and code stand as `x` in the sentence.
"""

from memo_tui.analysis import word_lists
from memo_tui.analysis.classify.cues import anywhere, words

ORDER = (
    "(?:"
    + "|".join(sorted(word_lists.words("routing_orders")))
    + "|install|touch|change|store|deploy|catch|mock|import|pull)"
)
HENCEFORTH = (
    "from (?:now|here|today|this point) on(?:wards?| out)?|(?:going|moving) forwards?"
    "|in (?:the )?future|for (?:the )?future(?: reference)?|henceforth"
)
_CLAUSE = (
    r"(?:^|[,;:—–] ?| - "
    r"|\b(?:and|but|so|also|please|pls|just|we|you|you to|you should|you must|remember to|sure to) )"
)
# A verb that is not on the list shows itself by its object.
_OTHER_ORDER = (
    "(?!mind|been|seen|had|got|heard|knew|thought|saw|said|forget)[a-z-]+(?<!s)(?<!ed)(?<!ing)"
    r" (?:the|a|an|my|me|to|any\w*|your)"
)
_PLACE = "(?:repo|repository|project|codebase|team)"
# How a request or a report opens, as against a rule.
_TASK = (
    "(?:find|fix|add|create|implement|update|search|look|show|list|check|run|remove|delete|rename|replace"
    "|explain|make|set|write|move|translate|review|where|what|which|how|can|could|there|i|it|please|some|more)"
)
_OUTPUT = (
    "(?:commit messages|commits|comments|docstrings|answers|replies|responses|explanations|summaries"
    "|emojis?|prs|units|dates|spelling|bullet points)"
)

_OUTLIVES_THE_TASK = (
    words(4, HENCEFORTH),
    words(
        3,
        r"as a (?:\w+ )?(?:rule|habit|default)|rule of thumb|pet peeve|make (?:it|that|this) a habit",
        "(?:house|ground|general|standing|team|golden|hard|new|my|our) "
        "(?:rule|instruction|preference|policy)s?",
        "no exceptions?|non-?negotiable|at all times|under no circumstances",
        r"^(?:rule|policy|convention|preference)\b[^:]{0,20}:",
    ),
    words(
        3,
        r"(?:our|my|the|team'?s?|house|project|repo) (?:convention|standard|style)(?: here| is|:|\W*$)",
        "how we do (?:it|things)",
        "(?:every|all|any|future) (?:of )?(?:my |our )?(?:project|repo|session)s?",
    ),
    words(
        3,
        r"how many times|i keep (?:telling|having to|asking)",
        r"i(?:'?ve)? (?:already )?told you|(?:never|not|don'?t) \w+ (?:that|this|it) again",
    ),
    words(
        2,
        "(?:next time|in general|generally|by default)(?! it | the | this )",
        after="(?:^|, )(?:and |but )?",
    ),
    words(2, r"default to \w+ing"),
    words(2, rf"^{ORDER}\b(?<!make)(?<!set).*\b(?:by default|in general|next time|every time|always)\W*$"),
    words(2, r"(?:remember|in mind|note)(?: that|:|,)? (?:i|we|my|our)(?! \w+ed\b)|^remember(?: this)?:"),
    anywhere(
        3, "以后|今后|从现在(?:起|开始)|永远不要|一律|我更?喜欢|今後|これからは|常に.*(?:して|ください)"
    ),
)

_HAS_NO_END = (
    words(3, f"(?:always|never|never ever) (?:{ORDER}|{_OTHER_ORDER})", after=_CLAUSE),
    words(3, r"(?:don'?t|not) ever"),
    words(
        2,
        r"(?<!\bit )(?<!this )(?<!that )(?:should|must) (?:always|never)",
        "(?:is|are) (?:banned|forbidden|off.limits|not allowed|mandatory)",
    ),
    words(
        2,
        "(?:whenever|any ?time|every time|each time) (?:you|we|i (?:ask|say|paste|give|send))",
        r"(?:when|if) i (?:say|ask|paste|type x|write x)(?!.*\b(?:it|nothing) \w+s\b)",
    ),
    words(
        2,
        r"in doubt|unsure|\w+ing",
        "you(?:'?re| are)?(?= )"
        "(?! (?:are )?(?:have|done|finish|can|look|need|want|think|check|run|open|see))",
        after="^(?:when|if) ",
    ),
    words(
        2,
        "unless (?:i|asked|told|explicitly)",
        "without (?:asking|checking with|telling|my (?:ok|permission|approval))",
    ),
    words(
        2,
        "(?:ask|check with|tell|warn) (?:me )?(?:first )?before",
        r"before (?:every|any|each)(?:thing)?|after (?:every|each|any) (?:change|edit)",
    ),
    words(2, r"(?:stop|quit) (?!\w*thing)\w+ing(?! (?:the|that|this|it)\b)", after=_CLAUSE),
    words(2, r"no more \w+(?<!error)(?<!warning)s|you keep \w+ing"),
    words(
        2, r"^(?:all|every|any|each) [\w -]{2,36} (?:must|should|needs?|gets|go(?:es)? through|ha(?:s|ve) to)"
    ),
    words(
        2,
        "we (?:only |don'?t |do not |never |always )?"
        "(?:use|do|write|keep|follow|prefer|name|put|allow|indent)",
        r"(?:this|our) (?:repo|project|codebase|team) (?:only )?(?:uses|follows|is \w+.only)",
    ),
    words(2, r"^prefer|^always\W*$|(?:all|any|every) (?:your|my|our)"),
    words(
        2, r"^(?:\w+ )?(?:commit messages|commits|comments|prs|docstrings|functions|names) (?:should|must|go)"
    ),
    words(2, rf"^in (?:this|our) {_PLACE},? (?!{_TASK}\b)\w+"),
    words(
        2,
        rf"^(?:(?!{_TASK}\b|the |th[eo]se )\w+ ){{0,2}}{_OUTPUT}\b"
        r"(?!.*\b(?:this|these|that)\b).* (?:please|pls)",
        "(?:please|pls),? (?:even (?:when|if)|regardless|no matter)",
    ),
    # Each of these is too weak on its own.
    words(1, r"^(?:use|keep)\b.*, not"),
    words(1, "in this (?:repo|project|codebase|team)|around here|anywhere|ever|any|all|every|always|never"),
    words(1, "don'?t|do not|no|avoid|only", after="^(?:please |pls )?"),
)

_IS_A_TASTE = (
    words(
        2,
        "i (?:really |much |generally |usually |strongly |always |just )?"
        "(?:prefer|hate|dislike|can'?t stand)",
        "i(?:'?d| would) (?:much |always )?rather (?:you|have|see|get|read)",
        "not a (?:big )?fan of|i (?:always|never) want",
    ),
    words(
        2,
        r"i (?:really )?(?:don'?t |do not )?(?:like|love) (?:my|it when|when|to see|(?:\w+ ){0,2}\w+s)",
        r"(?:call|address) me|i (?:only )?use \w+,? not",
    ),
    words(
        2,
        "(?:your|keep|keep the) (?:answers|replies|responses|explanations|summaries|commit messages|commits)",
        "(?:answer|reply|respond|talk|speak) (?:to me )?in(?! the | a | this )",
    ),
)

_IS_ABOUT_THE_TASK = (
    words(
        -4,
        "for now|this time|this once|right now|for today|for the moment|just this|yet|this one|temporarily",
        "for this (?:task|pr|change|file|fix|test|run|commit|session|demo)|until (?:i|we|the)|tonight",
    ),
    anywhere(-4, "这次|暂时|今回"),
    words(
        -2,
        "(?:prefer|like|love|hate|rather have) "
        "(?:the|this|that|these|those|your|option|how|what|it(?! when))",
        "(?:first|second|third|last|other) (?:one|option|version|approach)",
    ),
    words(
        -2,
        r"crash(?:es|ed|ing)|fail(?:s|ed|ing)|throws|hangs|broke",
        r"i get|i'?m getting|line \d+",
        "th(?:is|at) (?:function|method|file|line|test|button|bug|error|page|loop)",
    ),
    # A plan, a doubt, or someone else's words.
    words(
        -3,
        r"(?:we|i)(?:'ll| will| may| could)|might|maybe|(?<!i've )(?<!\bi )(?:says|said|claims)",
        r"^(?:error|warning|note|fatal)\S*:(?! i | we )",
    ),
    words(-1, "now(?! on)|for this(?! repo| project| codebase)"),
    anywhere(
        -1,
        r"^(?!whenever|(?:any|every|each) ?time).*"
        r", (?:so )?(?:add|fix|find|create|implement|update|write) (?:a|an|the|it|out)\b",
    ),
)

CUES = (*_OUTLIVES_THE_TASK, *_HAS_NO_END, *_IS_A_TASTE, *_IS_ABOUT_THE_TASK)
