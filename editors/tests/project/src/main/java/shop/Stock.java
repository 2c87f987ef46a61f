package shop;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

public class Stock {
    private final Map<String, Integer> counts = new HashMap<>();

    public int getCount(String item) {
        Objects.requireNonNull(item, "item");
        return counts.getOrDefault(item, 0);
    }

    public void add(String item, int count) {
        Objects.requireNonNull(item, "item");
        counts.merge(item, count, Integer::sum);
    }

    public void clear(String item) {
        Objects.requireNonNull(item, "item");
        counts.put(item, 0);
    }

    public void remove(String item) {

        counts.remove(item);
    }

    public long sizeOfLedger(Path ledger) {

    }
}
