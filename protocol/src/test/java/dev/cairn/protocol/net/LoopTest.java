package dev.cairn.protocol.net;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LoopTest {
  @AutoClose private final Network network = new Network("loop", 1);
  private final Loop loop = network.loop();

  @Test
  void aBriefErrandRunsOnTheLoopsThreadButNotOnTheLoop() {
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> {
          Executor errands = loop.errands();
          Thread driver = loop.submit(Thread::currentThread).get();
          return CompletableFuture.supplyAsync(
                  () -> {
                    assertThat(loop.inEventLoop()).isFalse();
                    return Thread.currentThread().equals(driver);
                  },
                  errands)
              .get();
        });
  }

  @Test
  void errandsThatWaitForTheLoopOrForEachOtherHoldNothingUp() {
    CountDownLatch all = new CountDownLatch(20);
    List<CompletableFuture<Boolean>> waits =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(
                    () -> {
                      loop.submit(all::countDown).syncUninterruptibly();
                      try {
                        return all.await(20, SECONDS);
                      } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                      }
                    },
                    loop.errands()))
            .limit(all.getCount())
            .toList();
    assertThat(waits).allMatch(CompletableFuture::join);
  }

  @Test
  void tasksKeepTheirOrderAndNeverOverlapWhileTheLoopChangesHands() {
    List<Integer> order = new ArrayList<>();
    Set<Thread> drivers = new HashSet<>();
    for (int i = 0; i < 2_000; i++) {
      int task = i;
      loop.execute(() -> {
        order.add(task);
        drivers.add(Thread.currentThread());
      });
      CompletableFuture.runAsync(loop::relieve, loop.errands()).join();
    }
    assertThat(loop.submit(() -> List.copyOf(order)).syncUninterruptibly().getNow())
        .isSorted()
        .hasSize(2_000);
    assertThat(drivers).hasSizeGreaterThan(1);
  }

  @Test
  void outlivesAnInterruptAndClosesWhileAnErrandIsStuck() {
    CompletableFuture.runAsync(() -> Thread.currentThread().interrupt(), loop.errands()).join();
    assertThat(
            loop.submit(() -> Thread.currentThread().isInterrupted())
                .syncUninterruptibly()
                .getNow())
        .isFalse();
    CompletableFuture<Boolean> stuck = new CompletableFuture<>();
    CompletableFuture<Boolean> errand = CompletableFuture.supplyAsync(stuck::join, loop.errands());
    network.close();
    stuck.complete(true);
    assertThat(errand.join()).isTrue();
  }

  @Test
  void closesWhenItIsIdle() {
    for (int i = 0; i < 20; i++) {
      Network idle = new Network("idle", 1);
      idle.loop().submit(() -> {}).syncUninterruptibly();
      idle.close();
      assertThat(idle.loop().isTerminated()).isTrue();
    }
  }
}
