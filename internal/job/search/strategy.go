package search

// The names of the strategies. Code outside this file asks a Strategy what it does, never what it is called.
const (
	SFFS      = "sffs"
	DualSFFS  = "dual-sffs"
	MultiSFFS = "multi-sffs"
	SBFS      = "sbfs"
	CbTL      = "cbtl"
	All       = "all"
)

// strategies is the one list of strategies. Plans, preparing, the log, results and reports all read it.
var strategies = []Strategy{
	{Name: SFFS, Default: true, Selects: true, Budgets: true, Start: startForward, State: Floating{}},
	{Name: DualSFFS, Default: true, Selects: true, Budgets: true, Views: Views{2, 2}, Start: startForward, State: Floating{}},
	{Name: MultiSFFS, Default: true, Selects: true, Budgets: true, Views: Views{3, 100}, Start: startMulti, State: Multi{}},
	{Name: SBFS, Selects: true, Backward: true, Start: startFloating, State: Floating{}},
	{Name: CbTL, Selects: true, Experts: true, Start: startTransfer, State: Transfer{}},
	{Name: All, Start: startFixed, State: Fixed{}},
}

// A Strategy is one way to choose groups.
type Strategy struct {
	Name string
	// Default has a plan that names no strategy run this one, if its views allow.
	Default bool
	// Selects is false if it only scores the groups that it is given: all of them, or each of the plan's subsets.
	Selects bool
	// Views, unless zero, has it train a model for each of the plan's views and let them vote.
	// Otherwise one model chooses from their union.
	Views Views
	// Backward says that it starts from all groups, and so heeds Rules.MinGroups.
	Backward bool
	// Budgets says that it heeds Rules.MaxCost.
	Budgets bool
	// Experts says that it trains a model for each category, and reports those in place of steps.
	Experts bool

	// Start returns the search of one split before its first answer.
	Start func(Setup) Search
	// State is the zero value of the type that Start returns without a budget, which the log decodes it into.
	State Search
}

// Views is the least and the most views that a strategy takes.
type Views struct{ Min, Max int }

// A Setup is all that a search starts from.
type Setup struct {
	Space Space
	Rules Rules
	// Sources are the categories that have training rows, and CategoryRows counts the validation
	// rows of every category. They are there if one of the job's strategies has experts.
	Sources, CategoryRows []int
}

// Votes reports whether the strategy keeps the plan's views apart.
func (s Strategy) Votes() bool { return s.Views != Views{} }

// Takes reports whether the strategy can run on a plan with so many views.
func (s Strategy) Takes(views int) bool {
	return !s.Votes() || s.Views.Min <= views && views <= s.Views.Max
}

// StrategyNamed returns a strategy, or the zero value and false.
func StrategyNamed(name string) (Strategy, bool) {
	for _, s := range strategies {
		if s.Name == name {
			return s, true
		}
	}
	return Strategy{}, false
}

// StrategyNames lists the strategies for which a condition holds. Nil stands for all.
func StrategyNames(holds func(Strategy) bool) []string {
	var names []string
	for _, s := range strategies {
		if holds == nil || holds(s) {
			names = append(names, s.Name)
		}
	}
	return names
}

// AnyStrategy reports whether a condition holds for any of the named strategies.
func AnyStrategy(names []string, holds func(Strategy) bool) bool {
	for _, name := range names {
		if s, known := StrategyNamed(name); known && holds(s) {
			return true
		}
	}
	return false
}
