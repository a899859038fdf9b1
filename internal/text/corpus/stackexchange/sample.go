package stackexchange

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
)

// A sampler keeps the questions of each category whose hashes are lowest: a uniform sample that
// owes nothing to the order of rows, and that a larger sample contains.
type sampler struct {
	size       int // 0 keeps all
	seed       uint64
	categories map[string]*reservoir
}

// A reservoir grows to twice the sample's size, and is then trimmed to it, which spreads the cost of sorting.
type reservoir struct {
	questions []*Question
	// maxRank is the highest rank that has survived a trim, or 0 before the first.
	maxRank uint64
}

// wants ranks a question, and reports whether it could be in the sample.
func (s *sampler) wants(q *Question) bool {
	digest := sha256.Sum256(fmt.Append(nil, s.seed, " ", q.ID))
	q.rank = binary.BigEndian.Uint64(digest[:])
	p := s.categories[q.Category]
	return p == nil || p.maxRank == 0 || q.rank < p.maxRank
}

func (s *sampler) add(q *Question) {
	p := s.categories[q.Category]
	if p == nil {
		p = new(reservoir)
		s.categories[q.Category] = p
	}
	p.questions = append(p.questions, q)
	if len(p.questions)/2 >= s.size {
		s.trim(p)
	}
}

func (s *sampler) trim(p *reservoir) {
	if s.size > 0 && len(p.questions) > s.size {
		slices.SortFunc(p.questions, func(a, b *Question) int { return cmp.Compare(a.rank, b.rank) })
		p.questions = slices.Delete(p.questions, s.size, len(p.questions))
		p.maxRank = p.questions[s.size-1].rank
	}
}

// kept returns the sample by site and post number.
func (s *sampler) kept() (questions []*Question) {
	for _, category := range slices.Sorted(maps.Keys(s.categories)) {
		s.trim(s.categories[category])
		questions = append(questions, s.categories[category].questions...)
	}
	slices.SortStableFunc(questions, func(a, b *Question) int {
		return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.post, b.post))
	})
	return questions
}
