package main

import (
	"github.com/spf13/cobra"

	"github.com/tandem-fs/tandem/internal/prepare"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema by which an editor completes and checks a plan",
		Long: "Print the JSON Schema by which an editor completes and checks a plan.\n\n" +
			"Save it beside the plan, and start the plan with this line:\n" +
			"  # yaml-language-server: $schema=plan.schema.json",
		Example: "  tandem schema > plan.schema.json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return printJSON(cmd.OutOrStdout(), prepare.Schema()) },
	}
}
