package plan

import (
	"cmp"
	"slices"
	"strings"
)

func (l *loader) checkFeatures() {
	names := map[string]string{}
	for i := range l.Features {
		key, f := item("features", i), &l.Features[i]
		if !l.checkSource(key, f) {
			continue
		}
		if line, taken := l.claim(names, f.Name, key); taken {
			l.fail(key, "the entry on line %d already makes the columns %s.*: "+
				"remove one, or give it another name, as in name: other", line, f.Name)
		}
		l.checkFeatureOptions(key, f)
	}
}

// checkSource fills in an entry's name and reports whether it has exactly one source.
func (l *loader) checkSource(key string, f *Feature) bool {
	sources := slices.DeleteFunc([]string{"text", "asker", "web", "archive", "date"}, func(name string) bool {
		return !l.Has(child(key, name)) || name == "date" && cmp.Or(f.Web, f.Archive) != ""
	})
	switch {
	case l.brokenWithin[key]:
	case len(sources) == 0:
		l.fail(key, "%s needs one of text, date, asker, web and archive, as in {text: title}", key)
	case len(sources) > 1:
		l.fail(key, "%s has %s: give each an entry of its own", key, strings.Join(sources, " and "))
	case f.Asker != nil && *f.Asker == Asker{}:
		l.fail(child(key, "asker"), "asker names no column: "+
			"name those that the data has, as in asker: {description: about, points: reputation}")
	case sources[0] == "text" || sources[0] == "date":
		f.Name = cmp.Or(f.Name, f.Text, f.Date)
		return true
	default:
		f.Name = cmp.Or(f.Name, sources[0])
		return true
	}
	return false
}

// checkFeatureOptions checks the keys that say how to read a source.
func (l *loader) checkFeatureOptions(key string, f *Feature) {
	for _, name := range []string{
		"html", "language", "annotations", "annotator", "families", "graph", "wordnet", "collocations", "concepts",
	} {
		ofHits := f.Web != "" && (name == "annotator" || name == "language")
		if l.Has(child(key, name)) && f.Prose() == "" && !ofHits {
			l.fail(child(key, name), "%s applies to a text or an asker's description, and %s has neither: remove it",
				name, key)
		}
	}
	if f.Layout != "" && f.Text != "" {
		l.fail(child(key, "layout"), "layout says how dates are written, and %s is a text: remove it", key)
	}
	if f.Annotations != "" && f.Annotator != "" {
		l.fail(child(key, "annotator"), "%s has both annotations and an annotator: keep one", key)
	}
	if l.Has(child(key, "families")) && len(f.Families) == 0 {
		l.fail(child(key, "families"), "families is empty: leave it out for all of them, or %s",
			Suggest("", choices["family"]))
	}
}
