"""The words with which records say whether they hold, in the major languages."""

import re
import unicodedata
from typing import Literal

Standing = Literal[
    "accepted", "superseded", "rejected", "deprecated", "proposed", "draft", "pending", "on hold"
]
ENDINGS: tuple[Standing, ...] = ("superseded", "rejected", "deprecated")

SUPERSEDED_ABROAD = (
    r"ersetzt|abgelöst|überholt|remplacée?|reemplazad[oa]|sustituid[oa]|substitu[ií]d[oa]"
    r"|superad[oa]|sostituit[oa]|superat[oa]|vervangen|zastąpion[aey]|замен[её]н[аоы]?"
)
STATUS_LABELS = (
    r"status|state|estado|estatus|situação|statut|état|stato|zustand|durum"
    r"|статус|состояние|状态|狀態|ステータス|状態|상태"
)
DATE_LABELS = r"date|datum|fecha|data|tarih|дата|日期|日付|날짜"

# The first that matches wins. Endings of words vary, so most of these are stems.
_WORDS: dict[Standing, str] = {
    "superseded": rf"super[sc]eded|replaced|{SUPERSEDED_ABROAD}"
    r"|已?被?(?:取代|替代|替换)|已?被.{1,40}(?:取代|替代)|置換|置き換え|대체",
    "rejected": r"rejected|withdrawn|declined|abandoned|cancell?ed|refuted|disprove[dn]|retracted"
    r"|falsified|debunked|invalid(?:ated)?\b|wrong\b|incorrect|reverted|revoked|not accepted"
    r"|abgelehnt|verworfen|rejetée?|refusée?|rechazad|rejeitad|recusad|rifiutat|respint|afgewezen"
    r"|verworpen|odrzucon|reddedil|отклон|已?(?:拒绝|拒絕|否决|驳回)|却下|棄却|不採用|거부|기각",
    "deprecated": r"deprecated|obsol[eè]t|retired|outdated|archived|veraltet|déprécié|deprecad"
    r"|depreciad|descontinuad|deprecat[oa]|verouderd|przestarza|устарел"
    r"|已?(?:弃用|棄用|废弃|廢棄|过时)|非推奨|廃止|폐기",
    "proposed": r"propos(?:ed|al|ée?|t[oa])|propuest|vorgeschlagen|vorschlag|voorgesteld"
    r"|предлож|已?提议|提案|제안",
    "draft": r"draft|entwurf|brouillon|borrador|rascunho|bozza|черновик|草案|草稿|下書き|초안",
    "pending": r"pending|(?:in|under) (?:review|discussion)|open\b|undecided|ausstehend|offen\b"
    r"|en attente|pendiente|pendente|in attesa|на рассмотрении|待定|検討中|承認待ち|검토",
    "on hold": r"on[ -]hold|deferred|postponed|paused|parked|zurückgestellt|en pausa|em espera"
    r"|отложен|搁置|暂缓|保留|보류",
    "accepted": r"accepted|approved|adopted|active|decided|agreed|implemented|done\b|final\b"
    r"|akzeptiert|angenommen|beschlossen|genehmigt|accepté|approuvé|adopté|aceptad|aprobad"
    r"|aceit[oa]|aprovad|accettat|approvat|geaccepteerd|aanvaard|zaakceptowan|przyjęt|kabul edildi"
    r"|принят|утвержд|已?(?:接受|采纳|採納|批准|通过)|承認|採用|採択|受理|승인|채택|수락",
}
_BEFORE_THE_WORD = re.compile(r"(?:~~[^~]*~~|\[[xX]\]|[\W\d_])*")  # also a date, or a struck word


def standing_of(status: str) -> Standing | None:
    """Return what the first word of a status means, if that is known."""
    words = from_first_word(status)
    return next((name for name, known in _WORDS.items() if re.match(known, words, re.I)), None)


def from_first_word(status: str) -> str:
    """Return a status without the signs and dates that lead up to its first word."""
    return _BEFORE_THE_WORD.sub("", unicodedata.normalize("NFC", status), count=1)
