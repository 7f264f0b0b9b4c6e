package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/client"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

// remote holds the flags that send a test to a cluster.
type remote struct{ address string }

func addRemoteFlags(cmd *cobra.Command) *remote {
	r := &remote{}
	cmd.Flags().StringVar(&r.address, "coordinator", "", "run on the cluster at this `address`, not on local threads")
	return r
}

// wanted reports whether the user named a coordinator.
func (r *remote) wanted() bool { return r.address != "" }

func (r *remote) test(ctx context.Context, net *graph.Network, opts gof.Options, notice func(string)) (*gof.Result, error) {
	request, err := gof.NewRequest(net, opts)
	if err != nil {
		return nil, err
	}
	cluster, err := client.Dial(r.address)
	if err != nil {
		return nil, err
	}
	defer func() { _ = cluster.Close() }() // the result, or its error, is already in hand
	return cluster.Test(ctx, request, client.Observer{Progress: opts.Progress, Notice: notice})
}
