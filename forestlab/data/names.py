"""What a column's name suggests."""

import re
import unicodedata

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|#|[^\W\d_]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_UNNAMED = re.compile(r"column \d+")


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


PERSON = vocabulary(
    "patient patients pt pat subject subj sub participant person individual volunteer donor animal"
    " mouse proband paciente paziente patienten pacjent пациент 患者"
)
PERSON_ID = vocabulary(
    "mrn pid ptid patid patno subjid usubjid eid rid nhs ssn uhid empi pseudonym fallnummer fallnr"
)
ID = vocabulary("id ids identifier uid uuid guid key")
NUMBER = vocabulary("no nr num number nbr numero nummer # code n")
SITE = vocabulary("hospital hosp unit clinic trial")  # numbered themselves, or numbering patients
RECORD = SITE | vocabulary(
    "record case study file medical chart unique anon anonymous anonymised anonymized"
    " research registry enrollment enrolment screening redcap sample specimen of de du"
    " ref reference chi ur urn mr crn reg folder randomisation randomization"
)
ROW = vocabulary("row rows rowname rownames index idx serial sl sr s sno seq obs accession barcode")
NAME = vocabulary(
    "name names surname firstname lastname forename initials nom nombre vorname nachname"
)
CONTACT = vocabulary("phone telephone mobile email address zip zipcode postcode")
REMARK = vocabulary("note notes comment comments remark remarks")
DATE = vocabulary("date dob datum fecha timestamp datetime birthdate birthday")
EYE = vocabulary("eye eyes laterality side rl lr odos auge")
VISIT = vocabulary("visit timepoint session recording repeat replicate event")
CONTEXT = (
    EYE
    | VISIT
    | vocabulary(
        "sex gender male female race ethnicity site centre center hospital age year smoker smoking"
    )
)
MEASURE = vocabulary(
    "age count volume area weight height length size thickness pressure score level dose rate time"
    " days day months years duration platelets platelet cost amount income mm mg ml kg cm"
    " birthweight bmi bp sbp dbp pulse glucose cholesterol creatinine wbc iop cct rnfl"
)
_COMPOUND = re.compile(rf"({'|'.join(PERSON | RECORD)})(id|no|nr|num|number|nummer)")


def words(name: str) -> frozenset[str]:
    """'PatientID', 'patient_id' and 'PATIENTID' all give patient and id."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", name[:200]))
    found: set[str] = set()
    for word in map(str.casefold, _WORD.findall(bare)):
        compound = _COMPOUND.fullmatch(word)
        found.update(compound.groups() if compound else [word])
    return frozenset(found)


def is_unnamed(name: str) -> bool:
    return _UNNAMED.fullmatch(name) is not None


def patient_likeness(name: str) -> int:
    """2 for a name such as 'patient id', 1 for 'id' or 'record no', 0 for any other."""
    found = words(name)
    of_several = found & (CONTEXT - RECORD | {"group", "arm", "cohort"})
    if found & PERSON and found & (ID | PERSON_ID) and not of_several:
        return 2
    if not found or not found <= PERSON | PERSON_ID | ID | NUMBER | RECORD | NAME:
        return 0
    if "patients" in found and not found & ID:  # a count of them
        return 0
    if found & (PERSON | PERSON_ID):
        return 2
    if found & SITE and found <= SITE | {"code", "name"}:
        return 0
    is_record = found & RECORD and found & NUMBER and "of" not in found
    return int(bool(found & ID or is_record or found in ({"name"}, {"case"}, {"record"})))


def is_id_name(name: str) -> bool:
    """Of an id of anything: a patient, a sample, an image or a row."""
    found = words(name)
    things = ROW | NUMBER | RECORD | {"image", "scan", "lab", "filename"}
    is_numbered = found & NUMBER - {"n"} and not found & {"of", "per"}
    is_id = found & (ID | PERSON_ID) or is_numbered or (found and found <= things)
    return bool(patient_likeness(name) or (is_id and not found & MEASURE))
