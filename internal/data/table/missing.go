package table

import "slices"

// MissingMarks are what R, pandas, Weka and databases write for missing text. None and na are words.
var MissingMarks = []string{"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "null", "NULL", `\N`, "?"}

// MarksMissing reports whether a word such as NA would have been missing in a column whose kind was inferred.
func MarksMissing(word string) bool { return slices.Contains(MissingMarks, word) }
