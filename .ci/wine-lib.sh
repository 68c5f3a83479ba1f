# start_wine FOLDER: sets up a private Wine installation there. Stop it with `wineserver -k`.
start_wine() {
    install wine wine64 gcc-mingw-w64-x86-64
    # The overrides keep Wine from offering to download .NET and a browser engine, and from editing the user's menus.
    export WINEPREFIX=$1/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    wineboot --init 2>/dev/null
    # Rust's standard library needs this function of Windows 10, which Wine 8 lacks.
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
C
}
