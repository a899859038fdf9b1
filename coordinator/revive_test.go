package coordinator

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
	"github.com/tandem-fs/tandem/storage"
)

func TestADamagedMirrorGivesWayToTheSpareAndThenToARefusal(t *testing.T) {
	ctx, store := t.Context(), must(storage.Open(t.TempDir()))
	j := ledger.NewJob("j", jobtest.Spec(1, search.SFFS), time.Time{})
	must(writeCopy(ctx, store, j))
	must(writeCopy(ctx, store, j.Apply(ledger.Command{Revision: 1})))
	copies := must(store.List(ctx, copiesOf("j")))
	spoil := func(object storage.Object) {
		body := must(store.Get(ctx, object.Key))
		text := bytes.Replace(must(io.ReadAll(body)), []byte(`"classes":2`), []byte(`"classes":3`), 1)
		check(t, body.Close())
		check(t, store.Put(ctx, object.Key, bytes.NewReader(text), object.Size))
	}
	spoil(copies[1])
	if spare := must(readCopy(ctx, store, "j")); spare.Revision != 0 || spare.Spec.Classes != 2 {
		t.Errorf("read revision %d, with %d classes", spare.Revision, spare.Spec.Classes)
	}
	spoil(copies[0])
	if _, err := readCopy(ctx, store, "j"); !errors.Is(err, errUnreadable) {
		t.Errorf("got %v", err)
	}
}
