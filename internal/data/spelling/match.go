package spelling

import (
	"slices"
)

// Unknown is what Match gives for a value that is none of the known ones.
const Unknown = -1

// folds go from the one that overlooks least to the one that overlooks most.
var folds = []func(string) string{foldSpaces, Fold, FoldLabel, foldValue}

// Match finds each value's index among some known ones, which are sorted and distinct, however it is spelled.
// A difference by which two known values are told apart, such as case, is never overlooked.
func Match(known, values []string) []int {
	matches := make([]int, len(values))
	for i, value := range values {
		index, found := slices.BinarySearch(known, value)
		if !found {
			index = Unknown
		}
		matches[i] = index
	}
	for _, fold := range folds {
		if !slices.Contains(matches, Unknown) {
			return matches
		}
		indexOf := make(map[string]int, len(known))
		for index, value := range known {
			indexOf[fold(value)] = index
		}
		if len(indexOf) < len(known) {
			return matches
		}
		for i, value := range values {
			if matches[i] != Unknown {
				continue
			}
			if index, found := indexOf[fold(value)]; found {
				matches[i] = index
			}
		}
	}
	matchTruths(matches, known, values)
	return matches
}

var truths = map[string]bool{
	"yes": true, "y": true, "true": true, "t": true, "1": true,
	"no": false, "n": false, "false": false, "f": false, "0": false,
}

// matchTruths matches yes with true and 1, if the known values have one yes and one no. Digits and single
// letters count only where neither side has a third value, since among three they are codes.
func matchTruths(matches []int, known, values []string) {
	indexOf := map[bool]int{}
	for index, value := range known {
		truth, isTruth := truths[foldValue(value)]
		if !isTruth {
			continue
		}
		if _, repeated := indexOf[truth]; repeated {
			return
		}
		indexOf[truth] = index
	}
	if len(indexOf) < 2 {
		return
	}
	binary := len(known) == 2 && !slices.ContainsFunc(values, func(value string) bool {
		_, isTruth := truths[foldValue(value)]
		return !isTruth
	})
	isWord := func(value string) bool { return len(foldValue(value)) > 1 }
	for i, value := range values {
		truth, isTruth := truths[foldValue(value)]
		if matches[i] == Unknown && isTruth && (binary || isWord(value) && isWord(known[indexOf[truth]])) {
			matches[i] = indexOf[truth]
		}
	}
}
