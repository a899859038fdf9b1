package draft

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	mostViews = 12
	// featureWeight is how many columns an entry of features counts for.
	featureWeight = 30
)

// A proposedView has no patterns if it is a file.
type proposedView struct {
	name     string
	patterns []string
	// columns counts the table's own columns, and features the entries that make more.
	columns, features int
}

func (v proposedView) size() int { return v.columns + featureWeight*v.features }

func (d *Draft) viewsOfFiles(owner func(column string) int) {
	views := make([]proposedView, len(d.files))
	for i, f := range d.files {
		views[i].name = f.name
	}
	for _, c := range d.plain {
		views[owner(c.Name)].columns++
	}
	for _, f := range d.features {
		views[owner(f.column)].features++
	}
	d.views = slices.DeleteFunc(views, func(v proposedView) bool { return v.size() == 0 })
}

// A naming is a way in which names start alike. Every name that a start's pattern matches has that start.
type naming struct {
	start *regexp.Regexp
	rest  string
}

var (
	bySeparator = naming{regexp.MustCompile(`(?s)^((.[^ ._:/-]*)[ ._:/-])`), "*"}
	byNumber    = naming{regexp.MustCompile(`^((\pL+))[0-9]`), "[0-9]*"}
	globLetters = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")
)

func (d *Draft) viewsOfPrefixes() {
	d.views = d.viewsBy(bySeparator)
	if d.views == nil && d.features == nil {
		d.views = d.viewsBy(byNumber)
	}
}

// viewsBy returns a view for each start that names share and one for the rest,
// if that covers most columns in a few lines.
func (d *Draft) viewsBy(n naming) []proposedView {
	var starts []string
	families := map[string]*proposedView{} // by start
	members := map[string]string{}         // a name with each start
	names := map[string]bool{}
	rest := proposedView{name: "other"}
	family := func(name string) *proposedView {
		m := n.start.FindStringSubmatch(name)
		if m == nil || !norm.NFC.IsNormalString(name) {
			rest.patterns = append(rest.patterns, name)
			return &rest
		}
		start, word := m[1], m[2]
		if families[start] == nil {
			families[start] = &proposedView{name: word}
			starts = append(starts, start)
		}
		members[start] = name
		return families[start]
	}
	for _, f := range d.features {
		family(f.Name+".").features++
	}
	for _, c := range d.plain {
		family(c.Name).columns++
		names[c.Name] = true
	}
	var views []proposedView
	covered := 0
	for _, start := range starts {
		v := *families[start]
		pattern := globLetters.Replace(start) + n.rest
		if v.size() == 1 {
			rest.patterns = append(rest.patterns, members[start])
			rest.columns++
			continue
		}
		for names[pattern] { // an exact name would win over the pattern
			pattern += "*"
		}
		v.patterns = []string{pattern}
		views = append(views, v)
		covered += v.size()
	}
	if len(views) < 2 || len(views) > mostViews || rest.features > 0 || rest.columns > min(covered/2, mostLeftOut) {
		return nil
	}
	if rest.columns > 0 {
		views = append(views, rest)
	}
	taken := map[string]bool{}
	for i := range views {
		for taken[views[i].name] || strings.TrimSpace(views[i].name) == "" {
			views[i].name += "_"
		}
		taken[views[i].name] = true
	}
	return views
}
