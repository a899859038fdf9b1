package model

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/spelling"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// A tally counts a new column's entries by whether training saw their keys.
type tally struct {
	entries, unseen int
	// counts has the entries of each key, and unseenKeys lists the unseen ones, the commonest first.
	counts     map[string]int
	unseenKeys []string
}

func (c Column) tally(column *table.Column) tally {
	t := tally{entries: len(column.Codes), counts: make(map[string]int, len(column.Keys))}
	for _, code := range column.Codes {
		t.counts[column.Keys[code]]++
	}
	for _, key := range column.Keys {
		if _, seen := slices.BinarySearch(c.Keys, key); !seen {
			t.unseen += t.counts[key]
			t.unseenKeys = append(t.unseenKeys, key)
		}
	}
	slices.SortStableFunc(t.unseenKeys, func(a, b string) int { return t.counts[b] - t.counts[a] })
	return t
}

// usualUnseen returns the share of unseen keys to expect.
func (c Column) usualUnseen() float64 {
	const fewKeys = 50
	switch {
	case c.Profile != nil:
		return c.Profile.Unique
	case c.Kind == table.Text && len(c.Keys) <= fewKeys:
		return unknownShare
	}
	return 1
}

func (c Column) checkCategories(column *table.Column) error {
	if len(c.Keys) == 0 {
		return nil
	}
	t := c.tally(column)
	if t.unseen == 0 || spelling.IsDate(c.Keys[0]) && spelling.IsDate(t.unseenKeys[0]) { // time goes on
		return nil
	}
	if err := c.checkEncoding(t); err != nil {
		return err
	}
	unseen, usual := share(t.unseen, t.entries), c.usualUnseen()
	if usual >= 0.5 {
		return nil
	}
	const fix = "write them as in training, or set --encoding if the letters are wrong, " +
		"or --missing if they mean no value"
	lost := c.lostCategories(t)
	if unseen > (1+usual)/2 && exceeds(unseen, t.entries, usual) || lost == nil && c.breaksClosedSet(t) {
		return fmt.Errorf("%d of %d values, such as %s, never occurred in training, which had %s: %s",
			t.unseen, t.entries, examples(t.unseenKeys), examples(c.Keys), fix)
	}
	if lost != nil {
		return fmt.Errorf("%d of %d values, such as %s, never occurred in training, and no row has %s, "+
			"which was common there: %s", t.unseen, t.entries, examples(t.unseenKeys), examples(lost), fix)
	}
	return nil
}

// breaksClosedSet reports whether training had nothing but common categories, and yet a third of the new rows,
// or all of a few, have other ones.
func (c Column) breaksClosedSet(t tally) bool {
	p := c.Profile
	if p == nil || len(p.Common) < len(c.Keys) {
		return false
	}
	trained := p.Rows - p.Missing
	if t.unseen == t.entries {
		return chanceOfExtremes(t.unseen, t.entries, trained) < improbable
	}
	return 3*t.unseen >= t.entries && exceeds(share(t.unseen, t.entries), t.entries, share(1, trained))
}

// lostCategories lists those that were common in training and have given way to unseen ones, as if they were renamed.
func (c Column) lostCategories(t tally) (lost []string) {
	const leastUnseen, unlikely = 6, 1e-3
	p := c.Profile
	if p == nil {
		return nil
	}
	trained, unseen := p.Rows-p.Missing, share(t.unseen, t.entries)
	if t.unseen < leastUnseen || !exceedsAtRandom(unseen, t.entries, p.Unique+share(1, trained)) {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(p.Common)) {
		was := share(p.Common[key], trained)
		if t.counts[key] == 0 && 3*unseen >= was && math.Pow(1-was, float64(t.entries)) < unlikely {
			lost = append(lost, key)
		}
	}
	return lost
}

// checkEncoding refuses a column in which no letter beyond ASCII is as in training, though the rest of the words is.
func (c Column) checkEncoding(t tally) error {
	const enoughRows, enoughLetters = 3, 3
	bySkeleton := map[string]string{}
	for _, key := range c.Keys {
		skeleton := spelling.Skeleton(key)
		if skeleton != key && t.counts[key] > 0 {
			return nil
		}
		if skeleton != key && len(skeleton) >= enoughLetters {
			bySkeleton[skeleton] = key
		}
	}
	var garbled []string
	rows := 0
	for _, key := range t.unseenKeys {
		if bySkeleton[spelling.Skeleton(key)] != "" {
			garbled = append(garbled, key)
			rows += t.counts[key]
		}
	}
	if rows < enoughRows {
		return nil
	}
	return fmt.Errorf("it has %.40q where training had %.40q: set --encoding to the file's encoding, or export it again",
		garbled[0], bySkeleton[spelling.Skeleton(garbled[0])])
}

const nearlyAll = 0.95

// checkBag asks less than checkCategories does, since a new subject brings many new words.
func (c Column) checkBag(column *table.Column, found *Profile) error {
	t := c.tally(column)
	unseen, usual := share(t.unseen, t.entries), c.usualUnseen()
	if len(c.Keys) == 0 || usual >= 0.5 || unseen < nearlyAll || !exceeds(unseen, found.Rows-found.Missing, usual) {
		return nil
	}
	return fmt.Errorf("%d of %d entries, such as %s, never occurred in training, which had %s: "+
		"see that it is the same column, and set --encoding if the letters are wrong",
		t.unseen, t.entries, examples(t.unseenKeys), examples(c.Keys))
}

func examples(keys []string) string {
	const most = 3
	var quoted []string
	for _, key := range keys[:min(len(keys), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", key))
	}
	return strings.Join(quoted, ", ")
}
