package plan

import (
	"cmp"
	"slices"
	"strings"
)

// check finds the wrong values and fills in the defaults that depend on other keys.
func (l *loader) check() {
	l.resolvePaths()
	l.checkData()
	l.chooseDefaults()
	l.checkSplit()
	l.checkFeatures()
	groups := map[string]string{}
	for i, group := range l.Groups {
		l.checkSet(item("groups", i), group.Name, "columns", group.Columns, groups)
	}
	l.checkViews()
	subsets := map[string]string{}
	for i, subset := range l.Subsets {
		l.checkSet(item("subsets", i), subset.Name, "groups", subset.Groups, subsets)
	}
	l.checkLearners()
	l.checkStrategies()
	l.checkViewLearners()
	l.checkMetric()
	l.checkSearch()
	l.checkCosts()
	l.fillSearch()
	l.checkSize()
}

// checkViews makes each of several files a view, unless the plan has its own.
func (l *loader) checkViews() {
	files := l.Data.Files
	names := map[string]string{}
	for i, view := range l.Views {
		patterns := view.Groups
		if slices.ContainsFunc(files, func(f File) bool { return f.Name == view.Name }) {
			patterns = []string{view.Name} // it needs none
		}
		l.checkSet(item("views", i), view.Name, "groups", patterns, names)
	}
	if len(l.Views) == 0 && len(files) > 1 {
		for _, f := range files {
			l.Views = append(l.Views, View{Name: f.Name})
		}
	}
}

// checkSet checks a group, view or subset: a name for some patterns over its members.
func (l *loader) checkSet(key, name, members string, patterns []string, names map[string]string) {
	if name == "" {
		l.fail(child(key, "name"), "%s needs a name", key)
	} else if line, taken := l.claim(names, name, key); taken {
		l.fail(child(key, "name"), "the name %q is already used on line %d: choose another", name, line)
	}
	if len(patterns) == 0 {
		l.fail(child(key, members), `%s needs %s: list their names or patterns, as in %[2]s: ["title.*"]`, key, members)
	}
}

func (l *loader) checkLearners() {
	defaultLearner := l.defaultLearner()
	if !l.Has("learners") {
		l.Learners = []Learner{{Type: defaultLearner}}
	} else if len(l.Learners) == 0 {
		l.fail("learners", "learners is empty: leave it out for %s, or name one, as in learners: [multinomial-nb]",
			defaultLearner)
	}
	l.checkLearnerList("learners", l.Learners)
	l.checkLearnerList("search.learners", l.Search.Learners)
}

func (l *loader) checkLearnerList(list string, learners []Learner) {
	names := map[string]string{}
	for i := range learners {
		key, learner := item(list, i), &learners[i]
		if !l.checkLearner(key, learner) {
			continue
		}
		if line, taken := l.claim(names, learner.Name, key); taken {
			l.fail(key, "there is already a learner %q on line %d: "+
				"remove one, or give it a name, as in {type: %s, name: other}",
				learner.Name, line, cmp.Or(learner.Type, "…"))
		}
	}
}

// checkLearner fills in a learner's name and reports whether it is sound.
func (l *loader) checkLearner(key string, learner *Learner) bool {
	learner.Name = cmp.Or(learner.Name, learner.Type, learner.Plugin)
	switch {
	case learner.Type == "" && learner.Plugin == "":
		l.fail(key, "%s needs a type or a plugin, as in {type: multinomial-nb, smoothing: 0.5}", key)
	case learner.Type != "" && learner.Plugin != "":
		l.fail(key, "%s has both a type and a plugin: remove one", key)
	case learner.Name != learner.Type && strings.Contains(learner.Name, "/"):
		l.fail(child(key, "name"), `the learner name %q holds a "/", which separates the parts in the names of runs: `+
			`choose another`, learner.Name)
	default:
		return true
	}
	return false
}

// claim gives a name to a key, or returns the line of the key that has it.
func (l *loader) claim(names map[string]string, name, key string) (line int, taken bool) {
	if first, taken := names[name]; taken {
		return l.line(first), true
	}
	names[name] = key
	return 0, false
}
