package stackexchange

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

// An Asker is who asked a question, without a name.
type Asker struct {
	User  string `json:"asker"`
	About string `json:"about"`
	// Links holds the user's website and the links of About.
	Links  string `json:"links"`
	Joined string `json:"joined"`
	// Reputation is as of the dump, so it tells how the question fared. It is there only on request.
	Reputation *int64 `json:"reputation,omitempty"`
	// These count only the posts from before the question, for the same reason.
	Questions   *int64 `json:"questions"`
	Answers     *int64 `json:"answers"`
	BestAnswers *int64 `json:"best_answers"`
}

// addAskers reads the dump again, now that it is known whose posts are worth counting.
func (d dump) addAskers(ctx context.Context, questions []*Question, withReputation bool) error {
	asked := map[int64][]*Question{}
	for _, q := range questions {
		if q.Site == d.site && q.owner != 0 {
			q.Asker = Asker{
				User:      fmt.Sprint(d.site, ":", q.owner),
				Questions: new(int64), Answers: new(int64), BestAnswers: new(int64),
			}
			asked[q.owner] = append(asked[q.owner], q)
		}
	}
	err := eachRow(ctx, filepath.Join(d.dir, usersFile), "users", func(r *row) {
		for _, q := range asked[r.number("Id")] {
			q.About = r.text("AboutMe")
			q.Joined = r.text("CreationDate")
			q.Links = strings.TrimSpace(r.text("WebsiteUrl") + linksIn(q.About))
			if withReputation {
				q.Reputation = new(r.number("Reputation"))
			}
		}
	})
	if err != nil {
		return err
	}
	return d.countEarlierPosts(ctx, asked)
}

// countEarlierPosts counts each post for its owner's next question, and then sums over the questions in turn.
// The dump's dates sort as text.
func (d dump) countEarlierPosts(ctx context.Context, asked map[int64][]*Question) error {
	for _, own := range asked {
		slices.SortFunc(own, func(a, b *Question) int { return strings.Compare(a.Created, b.Created) })
	}
	err := d.eachPost(ctx, func(r *row) {
		own := asked[r.number("OwnerUserId")]
		next := sort.Search(len(own), func(i int) bool { return own[i].Created > r.text("CreationDate") })
		if next == len(own) {
			return
		}
		switch r.text("PostTypeId") {
		case questionType:
			*own[next].Questions++
		case answerType:
			*own[next].Answers++
			if d.accepted.has(r.number("Id")) {
				*own[next].BestAnswers++
			}
		}
	})
	for _, own := range asked {
		for i := 1; i < len(own); i++ {
			*own[i].Questions += *own[i-1].Questions
			*own[i].Answers += *own[i-1].Answers
			*own[i].BestAnswers += *own[i-1].BestAnswers
		}
	}
	return err
}

// linksIn returns the targets of some markup's links, each after a space.
func linksIn(markup string) (links string) {
	for _, rest := range strings.Split(markup, `href="`)[1:] {
		target, _, _ := strings.Cut(rest, `"`)
		links += " " + target
	}
	return links
}

// An idSet takes a few bits for each post of a site, since their numbers lie close.
type idSet map[int64]uint64

func (s idSet) add(id int64) { s[id>>6] |= 1 << (id & 63) }

func (s idSet) has(id int64) bool { return s[id>>6]&(1<<(id&63)) != 0 }
