package rank

// weights are the numbers behind the ranking. They were fitted together, by coordinate ascent on
// model-labelled queries over ten sites, so change one only beside a measurement.
type weights struct {
	// The weight of a concept beside that of an ordinary word.
	grammar, camelPart, identifierPart                                                float32
	camel, snake, dotted, flag, partOfIdentifier, neighbours                          float32
	corrected, correctedInSentence, doubted, intended                                 float32
	katakanaPair, mixedPair, hiraganaPair, loneHan                                    float32
	unknown, topical, naming, capitalised, everyday, spelledOut, negligible, drowning float32

	// How well a term stands for a word.
	plural, inflected, completed, runTogether, fragment, synonym, sameThing, abbreviated, unfinished float32

	// How much a mention counts by its place, beside one in prose.
	inCode, inLabel, defined float32

	// BM25's k1 and b.
	passageSaturation, passageLength, pageSaturation, pageLength float32

	// The parts of a score.
	page, pageCover, passage, namedFloor, namedInPassage          float32
	title, file, folder, description, linkText                    float32
	nameShare, exactName                                          float32
	unitCover, passageCover, adjacent, literal, label             float32
	inbound, size, variant, dated, opening, sectionStart, heading float32

	// Choosing the unit to show.
	namedInUnit, adjacentInUnit, literalInUnit, labelInUnit, partLabel, codeUnit float32

	// Choosing hits.
	sameText, sameName, samePage, withinReach, askedFor float32
	leastCover, leastOfBest                             float32
}

var tuned = weights{
	grammar: 0.03, camelPart: 0.3, identifierPart: 0.7,
	camel: 1, snake: 0.65, dotted: 0.8, flag: 1, partOfIdentifier: 0.6, neighbours: 0.3,
	corrected: 0.62, correctedInSentence: 0.4, doubted: 0.4, intended: 0.7,
	katakanaPair: 0.5, mixedPair: 0.3, hiraganaPair: 0.08, loneHan: 0.5,
	unknown: 0.8, topical: 0.2, naming: 0.2, capitalised: 1.1, everyday: 0.5, spelledOut: 0.3, negligible: 0.06, drowning: 2,

	plural: 0.85, inflected: 0.6, completed: 0.4, runTogether: 0.8, fragment: 0.6, synonym: 0.3, sameThing: 0.8, abbreviated: 0.82, unfinished: 0.7,

	inCode: 0.9, inLabel: 2, defined: 4,

	passageSaturation: 1, passageLength: 0.4, pageSaturation: 1.6, pageLength: 0.5,

	page: 0.7, pageCover: 0.2, passage: 1, namedFloor: 0.74, namedInPassage: 0.3,
	title: 0.2, file: 0.1, folder: 0.1, description: 0.05, linkText: 0.1,
	nameShare: 0.25, exactName: 0.5,
	unitCover: 0.22, passageCover: 0.1, adjacent: 0.086, literal: 0.15, label: 0.1,
	inbound: 0.015, size: 0.015, variant: 0.25, dated: 0.1, opening: 0.03, sectionStart: 0.02, heading: 0.05,

	namedInUnit: 0.2, adjacentInUnit: 0.3, literalInUnit: 0.3, labelInUnit: 0.5, partLabel: 0.5, codeUnit: 0.7,

	sameText: 0.1, sameName: 0.04, samePage: 0.032,
	withinReach: 0.1, askedFor: 0.75, leastCover: 0.22, leastOfBest: 0.35,
}
