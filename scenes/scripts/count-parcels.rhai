// Reports each change in the number of parcels, for the spawner's scenario.

fn tick() {
    let count = things("parcel").len();
    if count != this.count {
        emit(`${count} parcels`);
    }
    this.count = count;
}
