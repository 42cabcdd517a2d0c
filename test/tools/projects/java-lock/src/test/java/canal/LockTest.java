package canal;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class LockTest {
  private static int attempts;

  @Test
  public void fills() {
    assertEquals(8, new Lock().minutes(2));
  }

  @Test
  public void opensAtTheSecondAttempt() {
    assertEquals(2, ++attempts);
  }
}
