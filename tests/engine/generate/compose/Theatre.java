// Model-written. The classes differ in style on purpose: records, bare fields, getters and interfaces.
package demo;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;

enum Genre { DRAMA, COMEDY, MUSICAL }

enum State { HELD, CONFIRMED, REFUNDED }

record Venue(String name, String city) {}

record Play(String title, Genre genre, int minutes, Set<String> tags, boolean premiere) {}

class Patron {
    long id;
    String name;
    String email;
    LocalDate birthDate;
    int points;
    boolean blocked;
    Optional<Venue> favourite;
}

abstract class Show {
    abstract Play getPlay();
    abstract Venue getVenue();
    abstract LocalDateTime getStart();
    abstract LocalDateTime getEnd();
    abstract int getCapacity();
    abstract List<Booking> getBookings();
    abstract void cancel(String reason);
}

class Booking {
    private final Patron patron;
    private BigDecimal price;
    private State state;
    private int seats;

    Booking(Patron patron, int seats) {
        this.patron = patron;
        this.seats = seats;
    }

    Patron getPatron() { return patron; }
    LocalDate getPaidOn() { return null; }
    BigDecimal getPrice() { return price; }
    void setPrice(BigDecimal price) { this.price = price; }
    State getState() { return state; }
    void setState(State state) { this.state = state; }
    int getSeats() { return seats; }
    void setSeats(int seats) { this.seats = seats; }
}

interface Patrons {
    Optional<Patron> findById(long id);
    Optional<Patron> findByEmail(String email);
    void save(Patron patron);
}

interface Mailer {
    void send(String to, String text);
}

class SoldOutException extends RuntimeException {
    SoldOutException(String message) { super(message); }
}

class PatronNotFoundException extends RuntimeException {
    PatronNotFoundException(long id) {}
}
