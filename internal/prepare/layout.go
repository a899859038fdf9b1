package prepare

import (
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/plan"
)

// checkLayoutKeys refuses the keys that drop rows or rename columns where no file would heed them.
// Their user would believe that rows are gone which still train.
func checkLayoutKeys(p *plan.Plan, r *report) {
	check := func(key string, given plan.Reading, files ...plan.File) {
		if slices.ContainsFunc(files, mayHaveLayout) {
			return
		}
		refuse := func(name string, isSet bool) {
			if own := key + "." + name; isSet && p.Has(own) {
				r.failAt(own, "%s is for delimited text and workbooks, and %s is neither: "+
					"remove it, and make that change in the file", own, files[0].Path)
			}
		}
		refuse("subheader", given.Subheader > 0)
		refuse("footer", given.Footer > 0)
		refuse("rename", len(given.Rename) > 0)
	}
	check("data", p.Data.Reading, p.Data.Sources()...)
	for i, f := range p.Data.Files {
		check(fmt.Sprintf("data.files[%d]", i), f.Reading, f)
	}
	checkTable := func(key string, t plan.Table) {
		check(key, t.Reading, plan.File{Paths: plan.Paths{Path: t.Path}, Reading: t.Reading})
	}
	checkTable("data.labels", p.Data.Labels)
	checkTable("data.taxonomy", p.Data.Taxonomy.Table)
}

// mayHaveLayout reports whether the file of some split is delimited text or a workbook, or has a name that leaves it open.
func mayHaveLayout(f plan.File) bool {
	for i, path := range []string{f.Path, f.Validation, f.Test} {
		if (i == 0 || path != "") && tablefile.MayHaveLayout(path, f.Format) {
			return true
		}
	}
	return false
}
