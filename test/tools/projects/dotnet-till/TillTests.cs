namespace Shop.Tests;

public class TillTests
{
    [Fact]
    public void Opens() { }

    [Fact]
    public void Counts() => throw new Exception("a coin is missing");

    [Fact(Skip = "no drawer")]
    public void Closes() { }

    public class Receipts
    {
        [Fact(DisplayName = "Prints <two> copies", Skip = "no printer")]
        public void Prints() { }
    }
}
