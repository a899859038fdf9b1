package client

import (
	"context"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/rpc/api"
)

// Submit starts a job whose data is in the store, unless it has been started before.
func (c *Client) Submit(ctx context.Context, id string, spec *job.Spec) error {
	payload, err := api.Pack(spec)
	if err == nil {
		_, err = unary(ctx, c, c.Jobs.Submit, &api.SubmitRequest{Job: id, Spec: payload})
	}
	return err
}

// List returns the cluster's jobs, oldest first; or, if stored is set, those that only the store knows.
func (c *Client) List(ctx context.Context, stored bool) ([]job.Summary, error) {
	response, err := unary(ctx, c, c.Jobs.List, &api.ListRequest{Stored: stored})
	if err != nil {
		return nil, err
	}
	return api.Unpack[[]job.Summary](response.GetJobs())
}

// Describe returns a job's spec to a researcher.
func (c *Client) Describe(ctx context.Context, id string) (*job.Spec, error) {
	response, err := unary(ctx, c, c.Jobs.Describe, &api.GetSpecRequest{Job: id})
	if err != nil {
		return nil, err
	}
	return api.UnpackSpec(response.GetSpec())
}

// Watch returns a job's status once the job is no longer running or the wait is over.
func (c *Client) Watch(ctx context.Context, id string, wait time.Duration) (job.Status, error) {
	response, err := unary(ctx, c, c.Jobs.Watch, &api.WatchRequest{Job: id, Wait: durationpb.New(wait)})
	if err != nil {
		return job.Status{}, err
	}
	return api.Unpack[job.Status](response.GetStatus())
}

// Cancel stops work on a job and keeps its steps.
func (c *Client) Cancel(ctx context.Context, id string) error {
	_, err := unary(ctx, c, c.Jobs.Cancel, &api.JobRequest{Job: id})
	return err
}

// Resume continues a cancelled job and retries failed runs. It returns the job's id,
// which is a new one if the job was revived from the store.
func (c *Client) Resume(ctx context.Context, id string) (string, error) {
	response, err := unary(ctx, c, c.Jobs.Resume, &api.JobRequest{Job: id})
	return response.GetJob(), err
}

// Delete removes a job and its objects.
func (c *Client) Delete(ctx context.Context, id string) error {
	_, err := unary(ctx, c, c.Jobs.Delete, &api.JobRequest{Job: id})
	return err
}

// GetCluster lists the replicas and the workers.
func (c *Client) GetCluster(ctx context.Context) (api.Cluster, error) {
	response, err := unary(ctx, c, c.Cluster.GetCluster, &api.GetClusterRequest{})
	if err != nil {
		return api.Cluster{}, err
	}
	return api.Unpack[api.Cluster](response.GetCluster())
}

// RemoveMember removes a replica.
func (c *Client) RemoveMember(ctx context.Context, id string) error {
	return c.ReplaceMember(ctx, id, "", "")
}

// ReplaceMember adds a running replica by its Raft address, and removes old unless that is empty.
// The new one votes once it has caught up.
func (c *Client) ReplaceMember(ctx context.Context, old, id, address string) error {
	repeated := false
	return c.retry(ctx, func() error {
		_, err := c.Cluster.ChangeMembers(ctx, &api.ChangeMembersRequest{Add: id, Address: address, Remove: old})
		if repeated && connect.CodeOf(err) == connect.CodeNotFound {
			// A leader that removes itself may not live to say so.
			_, err = c.Cluster.ChangeMembers(ctx, &api.ChangeMembersRequest{Add: id, Address: address})
		}
		repeated = true
		return err
	})
}
