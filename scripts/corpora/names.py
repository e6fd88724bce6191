"""Plain names for the corpora's labels. Where there is a slash, the coarse type comes first."""

FEWNERD_COARSE = {"art": "creative work", "other": "miscellaneous"}
FEWNERD_FINE = {
    "showorganization": "band",
    "sportsteam": "sports team",
    "sportsleague": "sports league",
    "sportsevent": "sports event",
    "sportsfacility": "stadium",
    "chemicalthing": "chemical",
    "livingthing": "species",
    "astronomything": "astronomical object",
    "biologything": "protein",
    "writtenart": "book",
    "road/railway/highway/transit": "road",
    "educationaldegree": "degree",
    "politicalparty": "political party",
    "GPE": "city or country",
    "attack/battle/war/militaryconflict": "war",
    "education": "university",
    "medical": "medical treatment",
    "artist/author": "artist or writer",
    "bodiesofwater": "body of water",
    "broadcastprogram": "tv show",
    "media/newspaper": "media",
    "government/governmentagency": "government agency",
    "music": "song or album",
}

MULTICONER = {
    "AerospaceManufacturer": "organization/aerospace manufacturer",
    "CarManufacturer": "organization/car brand",
    "MusicalGRP": "organization/music group",
    "ORG": "organization/other",
    "PrivateCorp": "organization/company",
    "PublicCorp": "organization/company",
    "SportsGRP": "organization/team",
    "AnatomicalStructure": "medical term/body part",
    "Disease": "medical term/disease",
    "MedicalProcedure": "medical term/procedure",
    "Medication/Vaccine": "medical term/medication",
    "Symptom": "medical term/symptom",
    "ArtWork": "title/artwork",
    "MusicalWork": "title/musical work",
    "Software": "title/software",
    "VisualWork": "title/movie",
    "WrittenWork": "title/publication",
    "Artist": "person/artist",
    "Athlete": "person/athlete",
    "Cleric": "person/cleric",
    "OtherPER": "person/other",
    "Politician": "person/politician",
    "Scientist": "person/scientist",
    "SportsManager": "person/coach",
    "Clothing": "product/clothing",
    "Drink": "product/drink",
    "Food": "product/food",
    "OtherPROD": "product/device",
    "Vehicle": "product/vehicle",
    "Facility": "place/facility",
    "HumanSettlement": "place/town",
    "OtherLOC": "place/other",
    "Station": "place/station",
}

BIOMEDICAL_COARSE = {
    "Amino_acid": "molecule",
    "Gene_or_gene_product": "molecule",
    "Simple_chemical": "molecule",
    "Cancer": "pathology",
    "Pathological_formation": "pathology",
    "Organism": "organism",
}

NEWS = {"PER": "person", "LOC": "location", "ORG": "organization", "MISC": "miscellaneous"}


def fewnerd(label: str) -> str:
    coarse, fine = label.replace("_", "-", 1).split("-", 1)
    return f"{FEWNERD_COARSE.get(coarse, coarse)}/{FEWNERD_FINE.get(fine, fine)}"


def biomedical(label: str) -> str:
    return f"{BIOMEDICAL_COARSE.get(label, 'anatomy')}/{label.lower().replace('_', ' ')}"
