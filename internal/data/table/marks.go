package table

import "slices"

// MarksMissing reports whether a word such as NA would have been missing in a column whose kind was inferred.
func MarksMissing(word string) bool { return slices.Contains(textMarks, word) }
