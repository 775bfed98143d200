"""A made-up organisation's site over the years, and the pages that take its place."""

from app.sites.importing import add_entries
from app.sites.listing import find_site
from app.sites.reading.entries import Capture, Origin

HOME = "http://prisonwatch.example/"
FOUNDED = (
    "Prison Watch documents torture and ill-treatment in police stations and prisons. Our lawyers "
    "visit detainees every week, record their testimony and take their cases to court. We campaign "
    "for independent inspection of every place of detention, and for an end to solitary "
    "confinement. Families of prisoners can come to our office for advice on visits, parcels and "
    "appeals. Last year we reported on beatings in three remand centres, and two guards were tried."
)
REWRITTEN = (
    "Nobody should be tortured. For a decade we have stood beside people held in custody, and "
    "beside survivors after their release. A new clinic offers them medical care and counselling, "
    "while our legal team seeks compensation from the state. This spring's report shows that "
    "overcrowded jails and forced confessions remain common, and urges parliament to ratify the "
    "protocol to the convention against torture without any more delay."
)
PARKED = (
    "prisonwatch.example",
    "Interested in prisonwatch.example? Its holder is open to bids. Our brokers handle payment and "
    "transfer, and the name can be yours within a day. Instalments from $49 a month. Related "
    "topics: legal advice, criminal lawyers, human rights jobs, security cameras. Privacy policy.",
)
SPAM = (
    "Top payouts this week",
    "Spin the reels and claim two hundred free rounds when you make your first deposit. We have "
    "ranked the most generous roulette and blackjack tables for players who want quick "
    "withdrawals. Every operator on our list is licensed, takes cards and crypto, and has live "
    "dealers around the clock. Sign up tonight and double your stake with our exclusive code.",
)
KITCHENS = (
    "Oak and Stone",
    "We design and fit kitchens by hand in our workshop. Choose from solid oak cabinets, granite "
    "worktops and brass handles, or bring us a sketch of your own. Our showroom has six complete "
    "rooms on display, with ovens, sinks and larders. A designer will measure your home and draw "
    "a plan in three dimensions, and our joiners will install it within eight weeks.",
)
ARABIC = (
    "يوثق مركزنا حالات التعذيب وسوء المعاملة في السجون ومراكز الاحتجاز، ويقدم المساعدة القانونية "
    "والطبية للناجين من التعذيب وعائلاتهم. يزور محامونا المعتقلين كل أسبوع ويسجلون شهاداتهم عن "
    "الضرب والصعق بالكهرباء وانتزاع الاعترافات بالقوة، ونطالب بمحاكمة المسؤولين عن التعذيب."
)


def capture(date, text, title="Prison Watch", path=""):
    return Capture(Origin("crawl"), text, url=HOME + path, title=title, captured=date)


def lived(db, collection, *captures):
    add_entries(db, collection, captures)
    db.expire_all()
    return find_site(db, collection, HOME)


def three_years(last=PARKED):
    return [
        capture("20120503101500", FOUNDED),
        capture("20160920080000", REWRITTEN),
        capture("20240311120000", last[1], last[0]),
    ]
