package stackexchange

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// An Asker is a user as of the dump, without a name.
type Asker struct {
	User  string `json:"asker"`
	About string `json:"about"`
	// Links holds the user's website and the links of About.
	Links       string `json:"links"`
	Joined      string `json:"joined"`
	Reputation  *int64 `json:"reputation"`
	Questions   *int64 `json:"questions"`
	Answers     *int64 `json:"answers"`
	BestAnswers *int64 `json:"best_answers"`
}

// addAskers reads the dump again, now that it is known whose posts are worth counting.
func (d dump) addAskers(ctx context.Context, questions []*Question) error {
	askers := map[int64]*Asker{}
	for _, q := range questions {
		if q.Site == d.site && q.owner != 0 {
			askers[q.owner] = &Asker{
				User:      fmt.Sprint(d.site, ":", q.owner),
				Questions: new(int64), Answers: new(int64), BestAnswers: new(int64),
			}
		}
	}
	err := eachRow(ctx, filepath.Join(d.dir, usersFile), "users", func(r *row) {
		if a := askers[r.number("Id")]; a != nil {
			a.About = r.text("AboutMe")
			a.Joined = r.text("CreationDate")
			a.Reputation = new(r.number("Reputation"))
			a.Links = strings.TrimSpace(r.text("WebsiteUrl") + linksIn(a.About))
		}
	})
	if err != nil {
		return err
	}
	err = eachRow(ctx, filepath.Join(d.dir, postsFile), "posts", func(r *row) {
		switch a, kind := askers[r.number("OwnerUserId")], r.text("PostTypeId"); {
		case a != nil && kind == questionType:
			*a.Questions++
		case a != nil && kind == answerType:
			*a.Answers++
			if d.accepted.has(r.number("Id")) {
				*a.BestAnswers++
			}
		}
	})
	for _, q := range questions {
		if q.Site == d.site && q.owner != 0 {
			q.Asker = *askers[q.owner]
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
