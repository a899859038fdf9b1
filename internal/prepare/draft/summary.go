package draft

import (
	"fmt"
	"strings"
)

// A Choice is a line of a drafted plan, and its reason.
type Choice struct{ Setting, Why string }

// Choices lists in a few lines what the draft has found in the table. Its advice is for a user who has flags.
func (d *Draft) Choices() (choices []Choice) {
	const mostListed = 3
	add := func(lines ...line) {
		for _, l := range lines {
			if l.remark != "" {
				// What follows a semicolon says how to edit the plan.
				why, _, _ := strings.Cut(l.remark, "; ")
				choices = append(choices, Choice{l.text, why})
			}
		}
	}
	label := d.labelLine()
	if d.classes != nil { // their names may hold a semicolon
		choices = append(choices, Choice{label.text, label.remark})
	} else {
		add(label)
	}
	add(d.labelRules...)
	if d.ID != "" {
		add(d.idLine())
	}
	for _, l := range d.leftOut[:min(len(d.leftOut), mostListed)] {
		add(line{"exclude: " + strings.TrimPrefix(l.text, "- "), l.remark})
	}
	if more := len(d.leftOut) - mostListed; more > 0 {
		add(line{fmt.Sprintf("exclude: %d more", more), "the plan gives the reasons"})
	}
	add(d.splitLines()...)
	choices = append(choices, d.timeChoices()...)
	if d.features != nil {
		names := some(d.features, mostListed, func(f feature) string { return brief(f.column) })
		add(line{"features: " + names, whyFeatures})
	}
	if d.views != nil {
		why := "by how the columns' names start"
		if d.files != nil {
			why = "one for each file"
		}
		add(line{"views: " + some(d.views, mostListed, func(v proposedView) string { return brief(v.name) }), why})
	}
	return choices
}

func (d *Draft) timeChoices() []Choice {
	if d.time != "" {
		return []Choice{{"time: " + brief(d.time), d.whyTime() + " (--time none undoes this)"}}
	}
	if d.notTimes == nil {
		return nil
	}
	why := d.notTimes[0].remark
	if len(d.notTimes) > 1 {
		why = "the plan gives the reasons"
	}
	names := some(d.notTimes, len(d.notTimes), func(l line) string { return brief(l.text) })
	return []Choice{{"time: none", fmt.Sprintf("not %s: %s (--time COLUMN overrules this)", names, why)}}
}

// Size says how large the table is.
func (d *Draft) Size() string { return count(d.rows, "row") + " and " + count(d.columns, "column") }
