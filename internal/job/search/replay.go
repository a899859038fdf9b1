package search

// Replay retraces the steps of a floating search. It returns the selection after each step,
// and how many groups each step could have moved in each view.
func Replay(views []View, rules Rules, steps []Step) (selections [][][]int, candidates [][]int) {
	f := NewFloating(Space{Views: views}, rules)
	for _, step := range steps {
		if f.Walk.Phase = floating; step.Remove == rules.Backward {
			f.Walk.Phase, f.Walk.Led = leading, step.Groups
		}
		var moves []int
		for _, side := range f.ask().Sides {
			moves = append(moves, len(side.Moves))
		}
		f.Walk.Found.Selected = step.Apply(f.Walk.Found.Selected)
		selections, candidates = append(selections, f.Walk.Found.Selected), append(candidates, moves)
	}
	return selections, candidates
}
