package basket

import (
	"fmt"
	"testing"

	"github.com/cucumber/godog"
)

func steps(scenario *godog.ScenarioContext) {
	items := 0
	scenario.Step(`^an empty basket$`, func() { items = 0 })
	scenario.Step(`^I add (\d+) items$`, func(count int) { items += count })
	scenario.Step(`^I pay by voucher$`, func() error { return godog.ErrPending })
	scenario.Step(`^I order (\d+) pallets$`, func(int) error { return godog.ErrSkip })
	scenario.Step(`^the basket holds (\d+) items$`, func(count int) error {
		if items != count {
			return fmt.Errorf("it holds %d", items)
		}
		return nil
	})
}

func TestFeatures(t *testing.T) {
	options := godog.Options{Format: "progress,junit:junit.xml", NoColors: true}
	if (godog.TestSuite{Name: "basket", ScenarioInitializer: steps, Options: &options}).Run() != 0 {
		t.Fatal("a scenario failed")
	}
}
