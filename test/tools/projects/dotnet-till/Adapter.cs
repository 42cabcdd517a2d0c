// Stands in for a test framework, so that the SDK's own runner and TRX logger can be run without any package.
using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

public class FactAttribute : Attribute
{
    public string Skip { get; set; }
    public string DisplayName { get; set; }
}

[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor
{
    const string Id = "executor://till";

    public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle)
    {
        foreach (var type in typeof(Adapter).Assembly.GetTypes().Where(type => !type.IsAbstract))
        foreach (var method in type.GetMethods())
        {
            if (method.GetCustomAttribute<FactAttribute>() is not { } fact) continue;
            var name = $"{type.FullName}.{method.Name}";
            var test = new TestCase(name, new Uri(Id), sources.First()) { DisplayName = fact.DisplayName ?? name };
            var result = new TestResult(test) { Outcome = TestOutcome.Skipped, ErrorMessage = fact.Skip };
            try
            {
                if (fact.Skip == null) method.Invoke(Activator.CreateInstance(type), null);
                if (fact.Skip == null) result.Outcome = TestOutcome.Passed;
            }
            catch (TargetInvocationException error)
            {
                (result.Outcome, result.ErrorMessage) = (TestOutcome.Failed, error.InnerException.Message);
            }
            handle.RecordResult(result);
        }
    }

    public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger log, ITestCaseDiscoverySink sink) { }
    public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) { }
    public void Cancel() { }
}
