package coordinator

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

// A prepared job has a manifest, and a shard of several chunks.
type prepared struct {
	blob.Memory
	spec  *job.Spec
	shard blob.Ref
}

func prepare(name string, strategies ...string) *prepared {
	p := &prepared{spec: jobtest.Spec(5, strategies...)}
	p.spec.Data = must(p.Put(context.Background(), blob.Data, []byte(name)))
	p.shard = must(p.Put(context.Background(), blob.Data, bytes.Repeat([]byte("row"), api.ChunkBytes)))
	return p
}

func (p *prepared) send(t *testing.T, c *client.Client, id string) client.Sent {
	t.Helper()
	sent, err := c.Send(t.Context(), id, p.spec, []blob.Ref{p.shard}, p)
	check(t, err)
	return sent
}

func TestSendingAgainUploadsAndStartsNothingTwice(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	start(t, config)
	c, ctx, first, second := patient(t, config), t.Context(), prepare("one", search.SFFS), prepare("other", search.SFFS)
	sent := first.send(t, c, "")
	if again := first.send(t, c, ""); sent.Reused != 0 || again != (client.Sent{Job: sent.Job, Reused: sent.Uploaded}) {
		t.Errorf("sent %+v, then %+v", sent, again)
	}
	other := second.send(t, c, "")
	if other.Job == sent.Job || other.Uploaded != second.spec.Data.Size {
		t.Errorf("a job with the same shard: %+v", other)
	}

	check(t, c.Delete(ctx, sent.Job))
	check(t, c.Delete(ctx, sent.Job))
	if left := must(config.Store.List(ctx, blob.Prefix(sent.Job))); len(left) > 0 {
		t.Errorf("left in the store: %v", left)
	}
	if jobs := must(c.List(ctx, false)); len(jobs) != 1 || jobs[0].ID != other.Job {
		t.Errorf("jobs: %v", jobs)
	}
	must(c.Blobs(other.Job).Get(ctx, second.shard))
	checkRefusal(t, c.Submit(ctx, sent.Job, first.spec), "has been deleted")
	if anew := first.send(t, c, ""); anew.Job == sent.Job {
		t.Error("a deleted job's id is used again")
	}
}

type wrongBytes []byte

func (w wrongBytes) Get(context.Context, blob.Ref) ([]byte, error) { return w, nil }

func TestBadUploadsAreRefusedAndNotStored(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	start(t, config)
	c, spec := patient(t, config), prepare("right", search.SFFS).spec
	send := func(from wrongBytes, listed ...blob.Ref) error {
		_, err := c.Send(t.Context(), "", spec, listed, from)
		return err
	}
	for _, text := range []string{"wrong", "righ", "right and more", ""} {
		checkRefusal(t, send(wrongBytes(text)), "size and checksum")
	}
	checkRefusal(t, send(nil, blob.Ref{Key: spec.Data.Key, Size: api.MaxObjectBytes + 1}), "limit is 4096 MiB")
	checkRefusal(t, send(nil, blob.NewRef(blob.Outputs, nil)), "must be named data/")
	if stored := must(config.Store.List(t.Context(), "jobs/")); len(stored) > 0 {
		t.Errorf("stored: %v", stored)
	}
}

func TestACancelledJobResumesWhereItWas(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	start(t, config)
	c, ctx := patient(t, config), t.Context()
	id := prepare("data", search.DualSFFS).send(t, c, "mine").Job
	answers := advance(t, c, c, config.Store, id)
	check(t, c.Cancel(ctx, id))
	if status := must(c.Watch(ctx, id, patience)); status.State != job.Cancelled || status.Runs[0].Answers < answers {
		t.Errorf("after %d answers: %+v", answers, status)
	}
	if resumed := must(c.Resume(ctx, id)); resumed != "mine" {
		t.Errorf("it resumes as %q", resumed)
	}
	finish(t, c, c, config.Store, id)
}

func TestAnEmptyClusterRevivesAJobFromTheStore(t *testing.T) {
	t.Parallel()
	config, data := newConfig(t), prepare("data", search.DualSFFS, search.SFFS)
	stop, c, ctx := start(t, config), patient(t, config), t.Context()
	old := data.send(t, c, "").Job
	answers := advance(t, c, c, config.Store, old)
	eventually(t, "the step is mirrored", func() bool {
		j, _ := readCopy(ctx, config.Store, old)
		return j.Live() && j.Runs[0].Answers >= answers
	})
	stop()
	check(t, config.Store.Put(ctx, copiesOf(old)+"9-damaged", strings.NewReader("{}"), 2))

	config.Dir = t.TempDir()
	start(t, config)
	if stored := must(c.List(ctx, true)); len(stored) != 1 || stored[0].ID != old || stored[0].State != job.Running {
		t.Errorf("in the store: %v", stored)
	}
	id := must(c.Resume(ctx, old))
	if again := must(c.Resume(ctx, old)); id == old || again != id || watch(t, c, id).Runs[0].Answers < answers {
		t.Errorf("%s with %d answers is revived as %s, then as %s", old, answers, id, again)
	}
	check(t, c.Delete(ctx, old))
	must(c.Blobs(id).Get(ctx, data.shard))
	finish(t, c, c, config.Store, id)
}

func TestAStoreOutagePausesAJob(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	store := &flakyStore{Store: config.Store}
	config.Store = store
	start(t, config)
	c, data := patient(t, config), prepare("data", search.DualSFFS)
	id := data.send(t, c, "").Job
	store.down.Store(true)
	for range 20 {
		check(t, serveOne(t.Context(), c, store))
	}
	if status := watch(t, c, id); status.State != job.Running || !strings.Contains(status.Waiting, errDown.Error()) {
		t.Errorf("the job is %s and waits for %q", status.State, status.Waiting)
	}
	if _, err := dial(t, client.Options{}, config).Send(t.Context(), "", data.spec, nil, data); !client.Transient(err) {
		t.Errorf("sending gives %v", err)
	}
	store.down.Store(false)
	finish(t, c, c, store, id)
	eventually(t, "the mirror catches up", func() bool {
		j, _ := readCopy(t.Context(), store, id)
		return j.Live() && j.State() == job.Done
	})
}
