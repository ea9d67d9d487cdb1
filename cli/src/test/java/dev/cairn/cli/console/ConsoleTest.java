package dev.cairn.cli.console;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.cli.TestNodes;
import dev.cairn.cli.demo.LocalCluster;
import dev.cairn.client.Cairn;
import dev.cairn.client.Codec;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.cluster.ClusterSetting;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The console in Chromium, which leaves its screenshots in {@code target/console}. */
@Tag("native")
class ConsoleTest {
  private static final String KEY = "<script>document.title='run'</script><img src=x>";

  private ChromeDriver browser;
  private volatile boolean done;

  @BeforeEach
  void openBrowser() {
    ChromeOptions options =
        new ChromeOptions()
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,1250");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments(
          "--no-sandbox"); // Chromium has none for root, and will not start without being told.
    }
    File driver =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(directory -> new File(directory, "chromedriver"))
            .filter(File::canExecute)
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("chromedriver is not on the PATH"));
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
  }

  @AfterEach
  void closeBrowser() {
    browser.quit();
  }

  @Test
  void itFollowsAScaleOutAndADeathAndShowsAKeyAsText(@TempDir Path directory) throws IOException {
    try (LocalCluster cluster = TestNodes.builder(directory, 3, 3).founders(1).build()) {
      cluster.startAll();
      cluster.awaitHealthy();
      try (Cairn cairn = Cairn.connect(cluster.addresses())) {
        Namespace<String, byte[]> data = cairn.namespace("default", Codec.utf8(), Codec.bytes());
        Random random = new Random(1);
        for (int i = 0; i < 100; i++) {
          byte[] value = new byte[50_000];
          random.nextBytes(value);
          data.put("k" + i, value);
        }
        cairn.admin().placement().set(ClusterSetting.SNAPSHOT_RATE, 1 << 20);
        CompletableFuture<Void> traffic =
            CompletableFuture.runAsync(() -> readHotKey(data), work -> new Thread(work).start());
        try {
          browser.get("http://" + cluster.http(0));
          watch(cluster);
        } finally {
          done = true;
          traffic.join();
        }
      }
      cluster.kill(0);
      awaitText("#health", "No answer");
    }
  }

  private void watch(LocalCluster cluster) throws IOException {
    awaitText("#health", "Healthy");
    awaitText("#hot code", Pattern.quote(KEY));
    awaitText("#reads", "[1-9].*");
    awaitText("#namespaces", ".*default.*");
    assertThat(browser.getTitle()).isEqualTo("Cairn");
    assertThat(
            browser.executeScript(
                "return document.querySelectorAll('main script, main img').length"))
        .isEqualTo(0L);

    cluster.start(1);
    cluster.start(2);
    awaitText("#slots .incoming", "shard \\d . \\d+%");
    awaitText("#moves", ".*copy shard \\d to node.*");
    photograph("scale-out");
    awaitText("#nodes-up", "3 of 3");
    awaitText("#health", "Healthy");
    awaitText("#node-3 .track", "shard 1shard 2.*");
    photograph("healthy");
    assertThat(browser.manage().logs().get("browser").getAll())
        .filteredOn(entry -> !entry.getMessage().contains("503"))
        .as("scripts' errors, and what the page was refused")
        .isEmpty();

    cluster.kill(2);
    awaitText("#health", "Degraded");
    awaitText("#advice", "Node \\d is down.*cairn node remove \\d.*");
    awaitText("#slots .lagging", "shard 1");
    photograph("death");
  }

  private void readHotKey(Namespace<String, byte[]> data) {
    data.put(KEY, new byte[10]);
    while (!done) {
      Stream.generate(() -> data.async().get(KEY))
          .limit(50)
          .toList()
          .forEach(CompletableFuture::join);
      data.put("other", new byte[10]);
      LockSupport.parkNanos(MILLISECONDS.toNanos(20));
    }
  }

  private void awaitText(String selector, String pattern) {
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(() ->
            assertThat(
                    (String)
                        browser.executeScript(
                            "return document.querySelector(arguments[0])?.textContent ?? ''",
                            selector))
                .as(selector)
                .matches("(?s)" + pattern));
  }

  private void photograph(String name) throws IOException {
    Files.write(
        Files.createDirectories(Path.of("target", "console")).resolve(name + ".png"),
        browser.getScreenshotAs(OutputType.BYTES));
  }
}
