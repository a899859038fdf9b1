package prepare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/plan"
)

// A role is a key of the plan that names a column which is never a feature.
type role struct {
	key, column string
	// kind is empty if the reader tells it from the values.
	kind table.Kind
	// decoded says that preparing needs the column's values.
	decoded bool
	// optional says that the table may lack the column, as another file supplies it.
	optional bool
}

// rolesOf lists the roles that a plan fills.
func rolesOf(p *plan.Plan) []role {
	labelsApart := p.Data.Labels.Path != ""
	return slices.DeleteFunc([]role{
		{key: "data.target", column: p.Data.Target, decoded: true, optional: labelsApart},
		{key: "data.label", column: p.Data.Label, kind: table.Text, decoded: true, optional: labelsApart},
		{key: "data.id", column: p.Data.ID, kind: table.Text, decoded: labelsApart},
		{key: "data.category", column: p.Data.Category, kind: table.Text, decoded: true},
		{key: "data.weight", column: p.Data.Weight, kind: table.Number, decoded: true},
		{key: "split.column", column: p.Split.Column, kind: table.Text, decoded: true},
		{key: "split.time", column: p.Split.Time, decoded: true},
		{key: "split.by", column: p.Split.By, kind: table.Text, decoded: true},
	}, func(r role) bool { return r.column == "" })
}

// setting returns the role's key for a message. A command may have a flag for one of the data section.
func (r role) setting() any {
	if name, ofData := strings.CutPrefix(r.key, "data."); ofData {
		return advice.Key(name)
	}
	return r.key
}

// checkRole complains if some files lack a role's column.
func checkRole(role role, files string, columns *index, r *report) {
	if !role.optional && !columns.has(role.column) {
		r.failAt(role.key, "%s has no column %q for %v: %s",
			files, role.column, role.setting(), r.suggest(role.column, columns.names))
	}
}

// columnScope returns the columns of some files, with those barred that are never features.
func columnScope(p *plan.Plan, files string, names []string, r *report) scope {
	columns := newScope("column", names)
	for i, f := range p.Features {
		for _, name := range sourcesOf(f) {
			columns.barred[columns.position[name]] = fmt.Sprintf(
				"is a source of features[%d] and never a feature itself: name its columns, as in %q", i, f.Name+".*")
		}
	}
	for _, i := range columns.pick("data.exclude", p.Data.Exclude, r) {
		columns.barred[i] = "is excluded: take it out of data.exclude, or remove this"
	}
	for _, role := range rolesOf(p) {
		checkRole(role, files, columns.index, r)
		if i, found := columns.position[role.column]; found {
			columns.barred[i] = fmt.Sprintf("is the plan's %s and never a feature: remove this", role.key)
		}
	}
	return columns
}

// resolveNames matches the plan's patterns against the columns' names.
func resolveNames(p *plan.Plan, in *input, r *report) (map[string]table.Kind, selection) {
	if in.unextracted {
		return resolveKinds(p, in.columns, newReport(p)), selection{} // a pattern may be meant for an extracted column
	}
	return resolveKinds(p, in.columns, r), resolveSelection(p, in, r)
}

// resolveKinds returns the columns whose kind the plan settles, by data.types or by a role.
func resolveKinds(p *plan.Plan, columns scope, r *report) map[string]table.Kind {
	kinds := declaredKinds(p.Data.Types, columns.unbarred(), r)
	roles := rolesOf(p)
	for _, own := range roles {
		shared := slices.ContainsFunc(roles, func(other role) bool { return other.column == own.column && other != own })
		switch {
		case own.key == "data.target":
			checkTargetRole(p, shared, r)
		case own.key == "split.time" && timeLayout(p) != "":
			kinds[own.column] = table.Text
		case own.key == "data.weight" && shared:
			r.failAt(own.key, "%q cannot be the weight and have another role: give the weights a column of their own",
				own.column)
			kinds[own.column] = table.Text // which its other role needs
			continue
		case own.kind == table.Text && p.Data.Types[own.column] == string(table.Number):
			r.failAt("data.types."+own.column, "%q is the plan's %v, which is always read as text: remove its type",
				own.column, own.setting())
		}
		if own.kind != "" {
			kinds[own.column] = own.kind
		}
	}
	return kinds
}

// declaredKinds resolves data.types, in which a column's own name wins over any pattern.
func declaredKinds(types map[string]string, columns scope, r *report) map[string]table.Kind {
	kinds := map[string]table.Kind{}
	for _, pattern := range slices.Sorted(maps.Keys(types)) {
		key := "data.types." + pattern
		kind := table.Kind(types[pattern]) // empty if loading has refused it
		for _, i := range columns.pickOne(key, pattern, r) {
			name := columns.names[i]
			if _, named := types[name]; kind == "" || named && name != pattern {
				continue
			}
			if other, set := kinds[name]; set && other != kind {
				r.failAt(key, "data.types makes %q both text and number: narrow %q, or give that column a type by name",
					name, pattern)
				break
			}
			kinds[name] = kind
		}
	}
	return kinds
}
