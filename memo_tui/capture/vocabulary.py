"""Classes of English words that tell a rule from a piece of work and from a person's life."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Verbs that open an order.
ORDERS = _words("""
    add address admit aim answer apologise apologize apply ask assume avoid be begin break build bump call
    challenge check choose cite clarify clean close comment commit confirm consider copy create cut default
    delete describe disagree do document double-check drop edit end err explain favor favour finish fix flag
    focus follow format get give go group handle include indent keep label lead leave let limit link lint
    list log look make mark match mention merge mirror move name note offer omit open paste pause pick pin
    place point prefer prefix preserve present print propose provide push put quit quote raise reach read
    rebase refer refrain remind remove rename reply report reproduce resist respect respond return reuse
    review run say search send set show sign skip sort speak spell split squash start state stay stick stop
    suggest summarise summarize surface take talk tell test think treat trust try type update use verify
    wait warn wrap write
""")

# Past forms that report work on a project.
WORK_DONE = _words("""
    added adopted archived audited automated backfilled backported benchmarked bisected built bumped bundled
    cached capped changed chose cleaned configured consolidated containerized converted created cut debugged
    decided decoupled deduplicated deleted deployed deprecated designed disabled dockerized documented
    downgraded dropped enabled extracted fixed flattened hardened implemented improved indexed inlined
    instrumented integrated introduced investigated landed launched merged migrated moved optimised optimized
    patched picked pinned ported profiled prototyped published pushed raised rebased rebuilt redesigned reduced
    refactored released removed renamed reorganized repaired replaced resolved restored restructured retired
    reverted reworked rewrote ripped rolled rotated scaffolded settled shipped simplified solved sped split
    squashed swapped switched tagged traced tracked tuned tweaked updated upgraded wired wrote
""")

SYSTEMS = _words("""
    adapter adr admin android api app architecture async auth aws backend backfill backoff backup batch billing
    binary branch browser bucket buffer bug build bundle button cache callback cart cdn cert certificate
    checkout ci cli client cluster codebase column compiler component config connection constraint container
    cookie cpu crash cron css csv daemon dashboard database db deadlock dependency deploy deployment disk dns
    docker domain driver dropdown encoding endpoint engine enum environment error event exception export
    exporter feature field fixture flag flaky form framework frontend function gateway graphql grpc handler
    hash header hook host hotfix http image import importer index ingest instance integration invoice ios
    java javascript job json jwt kafka key kubernetes lambda latency layer layout leak library load loader
    lock log logging login loop memory metric microservice middleware migration mobile modal model module
    mongodb monolith monorepo mutex mysql nginx node notification null oauth onboarding orm outage package
    page pagination parser partition patch payload payment pipeline plugin polling pool port postgres prod
    production proxy python query queue race react redis refactor regex regression release render replica
    repo request retry rollback rollout route router row runner runtime rust s3 scheduler schema script sdk
    search server service session shard signup socket sql sqlite ssl staging startup storage store stream
    stripe suite sync table template tenant terraform test thread throughput timeout timestamp timezone tls
    token traffic transaction typescript ui upload url validation vendor version webhook websocket worker yaml
""")

LIFE = _words("""
    anniversary apartment appointment aunt baby bereavement bike birthday book boss boyfriend brother burnout
    cancer career cat certification chemo child childcare children choir church city class climbing coffee
    colleague college commute cooking course cousin coworker dad daughter daycare debt degree dentist
    diagnosed diagnosis died diet dissertation divorce doctor dog driving drinking employer engaged evening
    exam exercise family father fiance fiancee flat flu freelance freelancing friend funeral garden girlfriend
    graduate graduated graduation grandfather grandma grandmother grandpa grandparent guitar gym health hiking
    hired hobby holiday home hospital house husband ill illness in-law income injury insomnia interview kid
    kitten knee landlord layoff lease lesson life lunch manager marathon married maternity medication meditation
    mentor midnight migraine mom money mortgage mother mum neighbor neighbour nephew newborn niece night nursery
    pain parent parental partner paternity pet phd physio piano pregnant promoted promotion puppy recruiter
    redundancy relationship relocating rent resigned retire sabbatical salary savings school semester sick
    sister sleep sleeping slept smoking sober son spouse student studying surgery swimming teacher therapist
    therapy thesis toddler travel traveling travelling trip twin uncle university vacation vet visa volunteer
    wedding weekend weight wife yoga adhd allergic vegetarian vegan colorblind dyslexic born
""")

FEELINGS = _words("""
    afraid angry anxiety anxious ashamed bored buzzing celebrate celebrated celebrating confidence confident
    cried delighted demoralised demoralized depressed disappointed discouraged doubt doubting drained dread
    dreading dream dreaming ecstatic embarrassed energised energized energy excited exhausted fear feel feeling
    felt frustrated glad grateful grieving guilty gutted happy happier homesick hope hopeful hoping imposter
    impostor insecure isolated lonely miserable miss mood motivated motivation nervous overwhelmed panic
    procrastinating proud relieved sad scared stress stressed struggle struggling terrified thrilled tired
    unhappy upset worn worried worry worrying ambition aspire goal learning
""")

# What a conversation with an agent, and its manners, are made of.
CONDUCT = _words("""
    analogy answer apologies apologising apologizing apology approval approve assumption blunt brevity brief
    bullet candid casual caveat chatty clarifying comment compliment concise confirm confirmation convention
    diff direct disclaimer docstring emoji example exclamation explain explanation filler flattery fluff
    formal formatting greeting guess guessing heading hedge hedging honest humor humour indentation jargon
    joke lecture naming opinion option padding paragraph permission plain pleasantries pleasantry polite praise
    preamble prose punctuation pushback question reasoning recap recommendation reply response sentence
    snippet spelling style suggestion summary terse tone trade-off tradeoff unasked unprompted unsolicited
    unsure uncertain verbose wording assistant
""")
