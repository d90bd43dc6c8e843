"""The tables that come with the app."""

from dataclasses import dataclass
from pathlib import Path

from forestlab.data.build import load_table
from forestlab.data.choices import Choices
from forestlab.data.messages import quoted, quoted_list
from forestlab.data.table import Table
from forestlab.errors import InputError
from forestlab.paths import APP_DIR


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    description: str
    credit: str
    choices: Choices

    @property
    def path(self) -> Path:
        return APP_DIR / "sample_data" / f"{self.key}.csv"


SAMPLES = (
    Sample(
        "breast_cancer",
        "Breast cancer",
        "Cell nuclei measured in needle biopsies of breast masses: benign or malignant?",
        "Wolberg, Mangasarian, Street and Street, UCI Machine Learning Repository. CC BY 4.0.",
        Choices(label="diagnosis", positive="malignant"),
    ),
    Sample(
        "optic_disc_simulated",
        "Optic disc swelling (simulated)",
        "Simulated OCT shape scores, with both eyes of some patients: papilledema or NAION?",
        "Simulated for Forest Lab. No real patient is in it.",
        Choices(label="diagnosis", positive="papilledema", ignore=("eye",)),
    ),
    Sample(
        "ischemic_stroke",
        "Ischemic stroke",
        "Carotid plaque on CT angiography, and risk factors: who went on to have a stroke?",
        "Kuhn and Johnson 2019, from the R package modeldata. MIT licence.",
        Choices(label="stroke", positive="yes"),
    ),
    Sample(
        "alzheimers",
        "Alzheimer's disease",
        "Proteins in cerebrospinal fluid, with age, sex and genotype: impaired or healthy?",
        "Craig-Schapiro and others 2011, from the R package modeldata. MIT licence.",
        Choices(label="Class", positive="Impaired"),
    ),
    Sample(
        "penguins",
        "Penguins",
        "Three species of penguin, with categories and missing values among the features.",
        "Gorman, Williams and Fraser 2014, from the R package palmerpenguins. CC0.",
        Choices(label="species"),
    ),
)


def load_sample(key: str) -> Table:
    for sample in SAMPLES:
        if sample.key == key:
            return load_table(sample.path, sample.choices, sample.title)
    keys = quoted_list(sample.key for sample in SAMPLES)
    raise InputError(f"There is no sample {quoted(key)}. The samples are {keys}.")
