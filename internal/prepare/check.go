package prepare

import (
	"context"
	"fmt"

	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// Load is plan.Load, but a faulty plan is also held against the learners and the names of its
// table's columns, so that one round shows as many problems as it can. Its error is ErrBadInput.
func Load(ctx context.Context, path string) (*plan.Plan, error) {
	p, err := plan.Load(path)
	if err == nil {
		return p, nil
	}
	if p != nil {
		c := &checker{plan: p, namesOnly: true}
		c.staff()
		if p.Decoded("data.path") && p.Decoded("data.files") && p.Decoded("groups") && p.Decoded("features") {
			c.read(ctx, features.Options{})
		}
		err = plan.InOrder(err, c.listed())
	} else if extension, _ := tablefile.Extensions(path); extension != ".json" && tablefile.FormatOf(extension) != "" {
		err = fmt.Errorf("%s seems to be a table and not a plan: write a plan for it with tandem init %[1]s --out plan.yaml", path)
	}
	return nil, badInput{err}
}
